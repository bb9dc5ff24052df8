package windowtest

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

//go:embed user.js
var userScript string

// A Page is a document in the window: the top one, or a frame's.
type Page struct {
	d         *Desktop
	inspector *inspector
	// where is a condition that holds in the document; "" is the top one.
	where string
}

// Frame returns the frame, at any depth and of any origin, that has an
// element matching the CSS selector. It need not exist yet.
func (p Page) Frame(selector string) Page {
	p.where = fmt.Sprintf("window !== top && document.querySelector(%s) !== null", quote(selector))
	return p
}

// Eval evaluates a JavaScript expression once, awaits it, and decodes its
// value into result unless that is nil. The expression can use user.js as user.
func (p Page) Eval(expression string, result any) {
	p.d.t.Helper()
	p.Wait("true")
	if err := p.eval(expression, result); err != nil {
		p.d.t.Fatalf("%s: %v", expression, err)
	}
}

func (p Page) eval(expression string, result any) error {
	value, err := p.inspector.evaluate(p.where, fmt.Sprintf("(async (user) => JSON.stringify((await (%s\n)) ?? null))(%s)", expression, userScript))
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal([]byte(value), result)
}

// Wait waits until a JavaScript expression is true.
func (p Page) Wait(condition string) {
	p.d.t.Helper()
	var err error
	if !eventually(func() (holds bool) {
		err = p.eval("!!(await ("+condition+"))", &holds)
		return holds
	}) {
		var text string
		_ = p.eval("user.text()", &text) // only to explain the failure
		p.d.t.Fatalf("waited %v for %s (last error: %v); the page says:\n%s", Patience, condition, err, text)
	}
}

// Text is all that the page says.
func (p Page) Text() (text string) {
	p.d.t.Helper()
	p.Eval("user.text()", &text)
	return text
}

// WaitText waits until the page says text.
func (p Page) WaitText(text string) {
	p.d.t.Helper()
	p.Wait(fmt.Sprintf("user.text().includes(%s)", quote(text)))
}

// WaitGone waits until the page no longer says text.
func (p Page) WaitGone(text string) {
	p.d.t.Helper()
	p.Wait(fmt.Sprintf("!user.text().includes(%s)", quote(text)))
}

// Click waits for an enabled control whose text or accessible name is, or else
// contains, name, and clicks it. While a dialog is open, only its controls count.
func (p Page) Click(name string) {
	p.d.t.Helper()
	p.Wait(fmt.Sprintf("user.click(%s)", quote(name)))
}

// Fill waits for the field with that label or placeholder, and sets it. The
// value of a drop-down is an option's text.
func (p Page) Fill(label, value string) {
	p.d.t.Helper()
	p.Wait(fmt.Sprintf("user.fill(%s, %s)", quote(label), quote(value)))
}

// Say types text into the conversation's input and presses Enter.
func (p Page) Say(text string) {
	p.d.t.Helper()
	p.Wait(fmt.Sprintf("user.say(%s)", quote(text)))
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
