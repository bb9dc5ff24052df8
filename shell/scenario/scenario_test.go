package scenario

import (
	"encoding/json"
	"strings"
	"testing"
)

const strict = `
[[turn]]
say = "Add Emma"
calls = ["books/find*", { tool = "books/add", args = { book = { pages = 3 } } }]
no_calls = ["books/burn"]
reply = ["added.*emma"]
not_reply = ["sorry"]
state = "reading"
variables = { shelf = ["Emma"] }
global = ["Emma"]
assist = []
`

func rightOutcome() Outcome {
	return Outcome{
		Calls:     []Call{{Tool: "books/find_title"}, {Tool: "books/list"}, {"books/add", []byte(`{"book":{"pages":3.0,"title":"Emma"}}`)}},
		Reply:     "Added:\nEMMA",
		Variables: map[string]json.RawMessage{"state": []byte(`"reading"`), "shelf": []byte(`["Emma"]`), "other": []byte(`1`)},
		Global:    []byte(`{"body":[{"type":"TextBlock","text":"Emma"}]}`),
		Assist:    []byte(`{"body":[]}`),
	}
}

func TestEachExpectationCanBeMissed(t *testing.T) {
	s, err := Parse("evals/add.toml", []byte(strict))
	if err != nil || s.Name != "add" || !s.Approve {
		t.Fatalf("got %+v, %v", s, err)
	}
	if misses := s.Turns[0].Judge(rightOutcome()); len(misses) > 0 {
		t.Fatalf("the right outcome misses %q", misses)
	}
	for want, spoil := range map[string]func(*Outcome){
		"no call of books/find*":         func(o *Outcome) { o.Calls = o.Calls[1:] },
		"no call of books/add":           func(o *Outcome) { o.Calls[0], o.Calls[2] = o.Calls[2], o.Calls[0] },
		`no call of books/add {"book"`:   func(o *Outcome) { o.Calls[2].Args = []byte(`{"book":{"pages":4}}`) },
		"books/burn should not have run": func(o *Outcome) { o.Calls[1].Tool = "books/burn" },
		"the reply does not match":       func(o *Outcome) { o.Reply = "No" },
		"the reply should not match":     func(o *Outcome) { o.Reply += " Sorry." },
		`state is unset, not "reading"`:  func(o *Outcome) { delete(o.Variables, "state") },
		`shelf is [], not ["Emma"]`:      func(o *Outcome) { o.Variables["shelf"] = []byte(`[]`) },
		"the global card does not match": func(o *Outcome) { o.Global = []byte(`{"id":"Emma"}`) },
		"there is no assist card":        func(o *Outcome) { o.Assist = nil },
	} {
		got := rightOutcome()
		spoil(&got)
		if misses := s.Turns[0].Judge(got); len(misses) != 1 || !strings.HasPrefix(misses[0].Error(), want) {
			t.Errorf("got %q, want one miss: %q", misses, want)
		}
	}
}

func TestMistakeInAScenarioIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		``:                                    "needs a [[turn]]",
		"[[turn]]\nreply = ['a']":             `turn 1 needs either "say" or "press"`,
		"[[turn]]\nsay = 'a'\nreplay = ['a']": `unknown key "replay"; did you mean "reply"?`,
		"[[turn]]\nsay = 'a'\nreply = ['(']":  "x.toml:3:",
		"[[turn]]\nsay = 'a'\ncalls = [{tol = 'a/b'}]":  `write "server/tool"`,
		"[[setup]]\n[[turn]]\nsay = 'a'":                `needs a "tool"`,
		"[files]\n'../a' = ''\n[[turn]]\nsay = 'hello'": `x.toml:2: "../a" is outside the workspace`,
	} {
		if _, err := Parse("x.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
