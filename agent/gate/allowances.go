package gate

import (
	"cmp"
	"context"
	"strings"

	"agentforge/agent/display"
	"agentforge/agent/kit"
	"agentforge/internal/words"
)

// An Allowance is one "Always allow" that the user chose.
type Allowance struct {
	Subject string `json:"subject"` // "server/tool", or "server/sampling"
	// Place is the folder or site where it holds. It is empty for a tool that names none, in an app with no folder.
	Place string `json:"place,omitempty"`
	Title string `json:"title"`
}

const (
	allowancePrefix = "always/"
	placeSeparator  = "\n"
	sampling        = "sampling"
)

func (w Allowance) key() string {
	if w.Place == "" {
		return allowancePrefix + w.Subject
	}
	return allowancePrefix + w.Subject + placeSeparator + w.Place
}

// bounded reports whether w can hold. In an app that works on a folder, nothing is allowed everywhere.
func (w Allowance) bounded(k *kit.Kit) bool { return w.Place != "" || !k.App.Agent.Workspace }

// allowance is what "always" would mean as the answer to q, if it is on offer.
// A question with no place of its own is about the chosen folder.
func (g *Gate) allowance(k *kit.Kit, subject string, q display.Question) (w Allowance, offered bool) {
	w = Allowance{Subject: subject, Place: cmp.Or(q.Place, g.Workspace())}
	if !q.Always || !w.bounded(k) {
		return Allowance{}, false
	}
	return w, true
}

// allowed reports whether the user has answered q with "always" before.
func (g *Gate) allowed(ctx context.Context, k *kit.Kit, subject string, q display.Question) bool {
	w, offered := g.allowance(k, subject, q)
	if !offered {
		return false
	}
	always, err := k.Store.Choice(ctx, w.key())
	return err == nil && always != ""
}

// confirm puts q to the user, unless it is always allowed.
func (g *Gate) confirm(ctx context.Context, k *kit.Kit, subject string, q display.Question) bool {
	if g.allowed(ctx, k, subject, q) {
		return true
	}
	w, offered := g.allowance(k, subject, q)
	q.Always, q.Place = offered, w.Place
	answer := g.Dialogs.Ask(ctx, q)
	if answer.Yes && answer.Always && offered {
		k.Warn("keep an approval", k.Store.Choose(ctx, w.key(), "yes"))
	}
	return answer.Yes
}

// Allowances lists what the model may do in this app without asking, by the user's choice.
func Allowances(ctx context.Context, k *kit.Kit) ([]Allowance, error) {
	keys, err := k.Store.Chosen(ctx, allowancePrefix)
	list := []Allowance{}
	for _, key := range keys {
		var w Allowance
		if w.Subject, w.Place, _ = strings.Cut(strings.TrimPrefix(key, allowancePrefix), placeSeparator); w.bounded(k) {
			w.Title = subjectTitle(ctx, k, w.Subject)
			list = append(list, w)
		}
	}
	return list, err
}

func subjectTitle(ctx context.Context, k *kit.Kit, subject string) string {
	server, name, _ := strings.Cut(subject, "/")
	if name == sampling {
		return k.Say("${server} asking the model", "server", serverTitle(k, server))
	}
	if t := Find(ctx, k, subject); t.Missing == nil {
		return t.Title
	}
	return words.Title(name)
}

// Withdraw takes an allowance back, so that its tool asks again.
func Withdraw(ctx context.Context, k *kit.Kit, w Allowance) error {
	return k.Store.Unchoose(ctx, w.key())
}
