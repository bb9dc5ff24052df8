package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"agentforge/agent/display"
	"agentforge/internal/card"
)

// A terminal answers the agent's questions, where the window would draw a dialog.
// With nobody to ask, it declines them.
type terminal struct {
	yes       bool   // approve without asking
	secret    string // tried once when a role is to be unlocked
	translate func(english string) string
	// modes is how the terminal was found. It is nil when there is none.
	modes *term.State
}

func (h *host) terminal(yes bool, secret string) terminal {
	modes, _ := term.GetState(int(os.Stdin.Fd())) // it fails for a pipe or a file
	return terminal{yes: yes, secret: secret, translate: h.translate, modes: modes}
}

// restore turns the echo back on, should Ctrl-C have come during a secret.
func (t terminal) restore() {
	if t.modes != nil {
		_ = term.Restore(int(os.Stdin.Fd()), t.modes) // a terminal that has gone needs nothing
	}
}

func (t terminal) answer(q display.Question) display.Answer {
	switch {
	case q.Kind == display.AskReveal:
		t.show(q)
		return display.Answer{Yes: true}
	case q.InPerson && t.modes == nil:
		note(t.translate("Denied, as this needs an answer of its own at a terminal, even with --yes: %s"), t.describe(brief(q)))
		return display.Answer{}
	case q.Kind == display.AskApproval && t.yes && !q.InPerson:
		if q.Permanent || q.Sensitive { // nobody is asked, but whoever reads the output is told first
			t.show(brief(q))
		}
		return display.Answer{Yes: true}
	case q.Kind == display.AskSecret && t.secret != "" && q.Error == "":
		return display.Answer{Yes: true, Values: map[string]string{"secret": t.secret}}
	case t.modes == nil && q.Kind == display.AskApproval:
		note(t.translate("Denied, as there is no terminal to ask at (add --yes to go ahead): %s"), t.describe(brief(q)))
		return display.Answer{}
	case t.modes == nil:
		note(t.translate("Declined, as there is no terminal to ask at: %s"), strings.TrimSpace(q.Title+" "+q.Error))
		return display.Answer{}
	}
	t.show(q)
	if q.Kind == display.AskApproval {
		return t.approve(q)
	}
	values, err := t.fill(q)
	return display.Answer{Yes: err == nil, Values: values}
}

// brief leaves out what only someone who is deciding needs. A diff may hold a file's secrets, and output is often logged.
func brief(q display.Question) display.Question {
	q.Diff, q.Fields = "", nil
	return q
}

func (t terminal) show(q display.Question) { note("\n%s", t.describe(q)) }

func (t terminal) describe(q display.Question) string {
	lines := []string{q.Title, q.Text, card.Prose(q.Card), q.Error}
	for _, f := range q.Fields {
		if q.Kind != display.AskSecret {
			lines = append(lines, "  "+cmp.Or(f.Title, f.Name)+": "+f.Value)
		}
		if f.Hint != "" {
			lines = append(lines, "  "+f.Hint)
		}
	}
	lines = append(lines, strings.TrimRight(q.Diff, "\n"))
	if q.Permanent {
		lines = append(lines, t.translate("This cannot be undone."))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (t terminal) approve(q display.Question) display.Answer {
	prompt := t.translate("Allow? [y]es, [N]o")
	if q.Confirm {
		prompt = t.translate("Go ahead? [y]es, [N]o")
	}
	if q.Place != "" {
		note(t.translate("Always would hold for %s."), q.Place)
	}
	if q.Always {
		prompt += t.translate(", [a]lways")
	}
	reply, _ := readLine(prompt, false) // no reply is a no
	reply = strings.ToLower(strings.TrimSpace(reply))
	always := q.Always && (reply == "a" || reply == "always")
	return display.Answer{Yes: always || reply == "y" || reply == "yes", Always: always}
}

// fill asks for each secret of a question, or each input of its form.
func (t terminal) fill(q display.Question) (values map[string]string, err error) {
	values = map[string]string{}
	if q.Kind == display.AskSecret {
		for _, f := range q.Fields {
			if values[f.Name], err = t.readSecret(f); err != nil {
				return nil, err
			}
		}
	}
	for _, in := range card.Inputs(q.Card) {
		if values[in.ID], err = readInput(in); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (t terminal) readSecret(f display.Field) (string, error) {
	for label := cmp.Or(f.Title, f.Name); ; note("%s", t.translate("The two do not match.")) {
		secret, err := readLine(label, true)
		if secret == "" && !f.Skip {
			return "", io.EOF // an empty line cancels
		}
		if err != nil || !f.Repeat || secret == "" {
			return secret, err
		}
		if again, err := readLine(label+t.translate(" (again)"), true); err != nil || again == secret {
			return secret, err
		}
	}
}

func readInput(in card.Input) (string, error) {
	for _, choice := range in.Choices {
		note("  %s: %s", choice.Value, choice.Title)
	}
	prompt := cmp.Or(in.Label, in.ID)
	if in.Value != "" && !in.Password {
		prompt += " [" + in.Value + "]"
	}
	value, err := readLine(prompt, in.Password)
	return cmp.Or(value, in.Value), err
}

// readLine reads no further than the line's end, as a buffer would swallow a
// secret that is typed ahead.
func readLine(prompt string, hidden bool) (string, error) {
	fmt.Fprint(os.Stderr, inert(prompt)+": ")
	if hidden {
		defer note("")
		secret, err := term.ReadPassword(int(os.Stdin.Fd()))
		return string(secret), err
	}
	var line []byte
	for next := make([]byte, 1); ; line = append(line, next[0]) {
		if _, err := io.ReadFull(os.Stdin, next); err != nil {
			return "", err
		} else if next[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
}
