package gate

import (
	"testing"

	"agentforge/agent/kit"
	"agentforge/apps"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

func TestAPreviewCanAskForAConfirmationFromAnyCaller(t *testing.T) {
	k := &kit.Kit{App: new(apps.App)}
	for caller, verb := range map[contract.Caller]string{contract.Button: "Empty the shelf", contract.Command: "", contract.Model: ""} {
		c := Call{Tool: Tool{Tool: mcpx.Tool{Server: "books", Name: "add"}}, Caller: caller, Button: "Empty the shelf"}
		q, needed := approval(k, c, contract.Preview{Summary: "Removes 3 books.", Confirm: true, Permanent: true})
		if !needed || !q.Confirm || !q.Permanent || q.Always || q.Verb != verb {
			t.Errorf("%s is asked %+v, %v", caller, q, needed)
		}
	}
}
