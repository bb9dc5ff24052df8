package guard

import (
	"cmp"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/mcpx/contract"
)

// A change is a parent's decision that has been checked but not yet made. So
// the preview that the parent confirms comes from the code that then acts.
type change struct {
	summary string
	apply   func()
	then    page // the screen to show afterwards
	// warning, if set, says what the change replaces or removes. Whoever the caller is, they are asked first.
	warning string
	verb    string // on the button that confirms, where the one that was pressed will not do
}

// unlessScripted is a warning for a removal. A script that names one has no button to slip on.
func (c *call) unlessScripted(warning string) string {
	if c.caller == contract.Command {
		return ""
	}
	return warning
}

// changes makes a handler, with a preview, of a method that plans a change.
func changes[Args any](plan func(*call, Args) (change, error)) handler {
	return handler{
		run: answers(func(c *call, args Args) (reply, error) {
			ch, err := plan(c, args)
			if err != nil {
				return reply{}, err
			}
			c.commit(ch)
			r, err := c.parent(ch.then)
			r.Message, r.text = c.done(ch.summary), ""
			return r, err
		}).run,
		preview: answers(func(c *call, args Args) (contract.Preview, error) {
			ch, err := plan(c, args)
			return contract.Preview{Summary: cmp.Or(ch.warning, ch.summary), Confirm: ch.warning != "", Verb: ch.verb}, err
		}).run,
	}
}

// commit makes a change, and applies it at once to whatever is being played.
func (c *call) commit(ch change) {
	ch.apply()
	for _, child := range c.state.Family.Children {
		child.GraceAt = time.Time{}
	}
	c.note(ledger.Entry{Kind: ledger.Changed, Text: ch.summary})
	c.tick(c.ctx, true)
}

// done words a change that has been made, and says so if it could not be saved.
func (c *call) done(summary string) string {
	if c.saveIfDue(c.ctx); c.saves.failing {
		return c.sentences(summary, c.tell(ledger.Entry{Kind: ledger.Unsaved}))
	}
	return summary
}
