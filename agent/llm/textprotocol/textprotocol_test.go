package textprotocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// summary writes a reply on one line, for comparing.
func summary(r Reply) string {
	parts := []string{r.Message}
	add := func(name string, value json.RawMessage) {
		var compact bytes.Buffer
		if json.Compact(&compact, value) == nil {
			parts = append(parts, name+compact.String())
		}
	}
	add("vars", r.Variables)
	add("global", r.Global)
	add("assist", r.Assist)
	for _, u := range r.Tools {
		if u.Err != nil {
			u.Action = "BROKEN " + u.Action
		}
		add(u.Action, u.Parameters)
	}
	add("panel", r.Panel)
	return strings.Join(parts, "|")
}

const call = `{"message":"Hi","mcp_tools":[{"action":"f","parameters":{"n":15}}]}`

// replies maps what a model wrote to its summary.
var replies = map[string]string{
	call:                                   `Hi|f{"n":15}`,
	"\ufeff\r\n" + call + "\r\n":           `Hi|f{"n":15}`,
	"```json\n" + call + "\n```":           `Hi|f{"n":15}`,
	"```\n" + call:                         `Hi|f{"n":15}`,
	call + "}":                             `Hi|f{"n":15}`,
	Mark + call + Mark:                     `Hi|f{"n":15}`,
	"```\n" + Mark + call + Mark + "\n```": `Hi|f{"n":15}`,
	"Hi\n" + Mark + "\n" + call + "\n" + Mark + "\n":    `Hi|f{"n":15}`,
	"Well. " + Mark + "```json\n" + call + "```" + Mark: "Well.\n\n" + `Hi|f{"n":15}`,
	"Hi " + Mark + call:              `Hi|f{"n":15}`,
	"Hi " + Mark + call + "\n<<<SYS": `Hi|f{"n":15}`,
	"Hi " + Mark + `{"new_variables":{"a":"` + Mark + `"}}` + Mark: `Hi|vars{"a":"` + Mark + `"}`,

	`{"message":"Hi","mcp_tools":[{"action":"f","params":{"n":15,},},],}`:                                                `Hi|f{"n":15}`,
	`{'message':'It}s', mcp_tools:{action:'f', parameters:'{"n":15}'}}`:                                                  `It}s|f{"n":15}`,
	"{\"Message\":\"one\ntwo\"}":                                                                                         "one\ntwo",
	`{"message":7,"new_variables":[],"adaptive_card":"no","mcp_tools":[3]}`:                                              ``,
	`{"message":"Hi","new_variables":{},"adaptive_card":{"global":null,"assist":{}},"mcp_tools":[],"webview_config":{}}`: `Hi|assist{}`,
	`{"adaptive_card":{"type":"AdaptiveCard"}}`:                                                                          `|global{"type":"AdaptiveCard"}`,
	`{"mcp_tools":[{"action":"f","parameters":[15]}]}`:                                                                   `|BROKEN f{}`,

	// Cut short.
	`{"message":"Hel`:                                             `Hel`,
	`{"message":"Hel\u4e`:                                         `Hel`,
	`{"message":"Hi","mc`:                                         `Hi`,
	`{"message":"Hi","new_variables":{"a":"x","b":1`:              `Hi|vars{"a":"x"}`,
	`{"message":"Hi","webview_config":{"url":"https://example.co`: `Hi`,
	`{"message":"Hi","adaptive_card":{"global":{`:                 `Hi`,
	`{"adaptive_card":{"assist":{"body":[{"text":"a"},{"type":"TextBlock","text":"b`:       `|assist{"body":[{"text":"a"},{"type":"TextBlock"}]}`,
	`{"mcp_tools":[{"action":"f","parameters":{"n":15}`:                                    `|f{"n":15}`,
	`{"mcp_tools":[{"action":"f","parameters":{"n":15}},{"action":"g","parameters":{"n":1`: `|f{"n":15}|BROKEN g{}`,
	`{"mcp_tools":[{"action":"f"`:                                                          `|BROKEN f{}`,
	`{"mcp_tools":[{"action":"delete`:                                                      ``,
	"Hi " + Mark + `{"mcp_tools":[{"action":"f","parameters":{"p":"a` + Mark:               `Hi|BROKEN f{}`,
	"Hi " + Mark:   `Hi`,
	"Hi <<<SYSTEM": `Hi `,

	// Prose on both sides.
	"It says " + Mark + call + Mark + " which is odd.": "It says\n\nwhich is odd.",
}

var quotations = []string{
	"", "Just words < and <<< more. ", "```go\nfunc f() {}\n```", "{braces} in prose",
	`{"message":"Not found","code":404}`, `{"type":"AdaptiveCard","body":[]}`,
	"For example: " + call,
	call + " is how a call looks.",
	"Like this:\n```json\n" + call + "\n```",
	"```json\n" + call + "\n```\nThat is the form.",
	"Like this:\n```\n" + Mark + call + Mark + "\n```",
	"Write `" + Mark + call + Mark + "`",
	"The page said:\n> " + Mark + call + Mark,
	`It said "` + Mark + call + Mark + `"`,
	"The mark " + Mark + " opens a block.",
}

func TestRepliesAreDecoded(t *testing.T) {
	for text, want := range replies {
		if reply, _ := Decode(text, false); summary(reply) != want {
			t.Errorf("%s\n got %s\nwant %s", text, summary(reply), want)
		}
	}
}

func TestQuotedObjectNeverActs(t *testing.T) {
	for _, text := range quotations {
		if reply, ok := Decode(text, false); ok || summary(reply) != text {
			t.Errorf("%s\n got %s", text, summary(reply))
		}
	}
}

func TestChatterAfterATaughtModelsObjectHidesIt(t *testing.T) {
	if reply, _ := Decode(call+"\nAnything else?\n"+call, true); summary(reply) != "Hi\n\nAnything else?" {
		t.Errorf("got %s", summary(reply))
	}
}

func TestNoCutRunsAGuessOrShowsTheObject(t *testing.T) {
	for _, whole := range []string{call, "```json\n" + call + "\n```", "Hi\n" + Mark + call + Mark} {
		for end := strings.Index(whole, "{") + 1; end <= len(whole); end++ {
			reply, _ := Decode(whole[:end], true)
			if !mayBecome(reply.Message, "Hi") {
				t.Errorf("%s shows %q", whole[:end], reply.Message)
			}
			for _, u := range reply.Tools {
				if u.Err == nil && u.Action+string(u.Parameters) != `f{"n":15}` {
					t.Errorf("%s runs %s", whole[:end], summary(reply))
				}
			}
		}
	}
}

func TestProseIsShownAsItComes(t *testing.T) {
	var f Filter
	got := fmt.Sprintf("%q", []string{f.Write("One "), f.Write("two <"), f.Write("3\n<<<SYS"), f.Write("TEMOUTPUT>>>{"), f.Write(`"a"`)})
	if want := `["One" " two" " <3" "" ""]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHugeRepliesAreRefusedWithoutRunning(t *testing.T) {
	for _, filler := range []string{"[", `{"a":`, Mark, " "} {
		reply, _ := Decode(`{"mcp_tools":[{"action":"f","parameters":{"a":`+strings.Repeat(filler, 300_000), true)
		if reply.Message != "" || len(reply.Tools) > 0 && reply.Tools[0].Err == nil {
			t.Errorf("%q: got %.80s", filler, summary(reply))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for text := range replies {
		f.Add(text, uint8(0), true)
	}
	for _, text := range quotations {
		f.Add(text, uint8(2), false)
	}
	f.Fuzz(func(t *testing.T, text string, step uint8, taught bool) {
		reply, _ := Decode(text, taught)
		objects := []json.RawMessage{reply.Variables, reply.Global, reply.Assist, reply.Panel}
		for _, u := range reply.Tools {
			objects = append(objects, u.Parameters)
		}
		for _, object := range objects {
			if object != nil && (!json.Valid(object) || object[0] != '{') {
				t.Errorf("%s is not an object", object)
			}
		}
		var filter Filter
		shown := ""
		for rest := text; rest != ""; {
			n := min(len(rest), int(step)+1)
			shown, rest = shown+filter.Write(rest[:n]), rest[n:]
		}
		if !strings.HasPrefix(reply.Message, shown) {
			t.Errorf("showed %q, but the message is %q", shown, reply.Message)
		}
	})
}
