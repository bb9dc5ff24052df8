package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"agentforge/agent/event"
	"agentforge/mcpx/contract"
)

// preview asks a tool's own server what the call would change.
func (a *Agent) preview(ctx context.Context, k *kit, c call) (p contract.Preview, err error) {
	if c.tool.Preview == "" {
		return p, nil
	}
	c.tool, c.caller, c.progress = a.find(ctx, k, c.tool.Server+"/"+c.tool.Preview), contract.Host, nil
	if c.tool.missing != nil {
		return p, c.tool.missing
	}
	result := a.run(ctx, k, c)
	if result.Outcome != event.OK {
		return p, errors.New(result.Text)
	}
	if err := json.Unmarshal(result.Structured, &p); err != nil {
		return p, fmt.Errorf("%s did not return a preview: %w", c.tool.ID(), err)
	}
	return p, nil
}
