package agent

import (
	"cmp"
	"context"
	"strings"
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
func (w Allowance) bounded(k *kit) bool { return w.Place != "" || !k.app.Agent.Workspace }

// allowance is what "always" would mean as the answer to q, if it is on offer.
// A question with no place of its own is about the chosen folder.
func (a *Agent) allowance(subject string, q Question) (w Allowance, offered bool) {
	w = Allowance{Subject: subject, Place: cmp.Or(q.Place, a.State().Workspace)}
	if !q.Always || !w.bounded(a.kit.Load()) {
		return Allowance{}, false
	}
	return w, true
}

// allowed reports whether the user has answered q with "always" before.
func (a *Agent) allowed(ctx context.Context, subject string, q Question) bool {
	w, offered := a.allowance(subject, q)
	if !offered {
		return false
	}
	always, err := a.store.Choice(ctx, w.key())
	return err == nil && always != ""
}

// confirm puts q to the user, unless it is always allowed.
func (a *Agent) confirm(ctx context.Context, subject string, q Question) bool {
	if a.allowed(ctx, subject, q) {
		return true
	}
	w, offered := a.allowance(subject, q)
	q.Always, q.Place = offered, w.Place
	answer := a.dialogs.ask(ctx, q)
	if answer.Yes && answer.Always && offered {
		a.warn("keep an approval", a.store.Choose(ctx, w.key(), "yes"))
	}
	return answer.Yes
}

// Allowances lists what the model may do in this app without asking, by the user's choice.
func (a *Agent) Allowances(ctx context.Context) ([]Allowance, error) {
	keys, err := a.store.Chosen(ctx, allowancePrefix)
	k, list := a.kit.Load(), []Allowance{}
	for _, key := range keys {
		var w Allowance
		if w.Subject, w.Place, _ = strings.Cut(strings.TrimPrefix(key, allowancePrefix), placeSeparator); w.bounded(k) {
			w.Title = a.subjectTitle(ctx, k, w.Subject)
			list = append(list, w)
		}
	}
	return list, err
}

func (a *Agent) subjectTitle(ctx context.Context, k *kit, subject string) string {
	server, name, _ := strings.Cut(subject, "/")
	if name == sampling {
		return a.say("${server} asking the model", a.about(server))
	}
	if t := a.find(ctx, k, subject); t.missing == nil {
		return t.Title
	}
	return phrase(name)
}

// Withdraw takes an allowance back, so that its tool asks again.
func (a *Agent) Withdraw(ctx context.Context, w Allowance) error {
	return a.store.Unchoose(ctx, w.key())
}
