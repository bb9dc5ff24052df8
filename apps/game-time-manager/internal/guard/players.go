package guard

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	longestReason = 200
	requestRest   = time.Minute
)

func (c *call) choosePlayer(args struct{ Child, PIN string }) (reply, error) {
	child, err := c.whose(args.Child)
	switch {
	case err != nil:
	case child.Account != c.from.account:
		err = refuse("${name} plays on another account of this computer. Sign in there.", vars{"name": child.Name})
	case !child.PIN.IsZero() && args.PIN == "":
		err = refuse("${name} has a PIN. Choose the name on the screen, and type it.", vars{"name": child.Name})
	case !child.PIN.IsZero():
		err = c.try(child.PIN, &child.Tries, args.PIN, ledger.Entry{Child: child.ID})
	}
	if err != nil {
		return reply{}, err
	}
	c.noteOnce(ledger.Entry{Kind: ledger.Chosen, Child: child.ID})
	c.childBegins(c.from.account)
	c.isParent = false
	return c.changeSeat(child.ID)
}

func (c *call) signOut(none) (reply, error) { return c.changeSeat("") }

// changeSeat also ends a parent's turn, which needs no PIN as it gains no time.
func (c *call) changeSeat(child string) (reply, error) {
	s := c.seat(c.from.account)
	s.chosen, s.parentUntil = child, time.Time{}
	c.changed()
	c.tick(c.ctx, false)
	return c.home(homeArgs{})
}

// me returns the child who is calling.
func (c *call) me() (*ledger.Child, error) {
	if child := c.player(c.from.account); child != nil {
		return child, nil
	}
	return nil, refuse("Choose your name in Game Time first.", nil)
}

func (c *call) requestTime(args struct {
	Minutes int
	Reason  string
}) (reply, error) {
	child, err := c.me()
	reason := oneLine(args.Reason)
	if err := cmp.Or(err,
		rules.Within(args.Minutes, 1, 240, "You can ask for ${min} to ${max} minutes, not ${n}."),
		rules.Within(utf8.RuneCountInString(reason), 0, longestReason, "Keep the reason to ${max} letters.")); err != nil {
		return reply{}, err
	}
	if waiting, ok := c.request(child); ok && c.now().Sub(waiting.At) < requestRest {
		return reply{}, refuse("You have only just asked. Wait a minute before you ask again.", nil)
	}
	c.alert(ledger.Entry{Kind: ledger.Asked, Child: child.ID, Length: minutes(args.Minutes), Text: reason})
	r, err := c.home(homeArgs{})
	r.Message, r.text = c.say("You asked for ${length} more. A parent will see it when they next unlock Game Time.", vars{"length": c.minutes(args.Minutes)}), ""
	return r, err
}

// request returns the child's request that awaits an answer.
func (g *Guard) request(child *ledger.Child) (ledger.Entry, bool) {
	if i := slices.IndexFunc(g.state.Inbox, func(e ledger.Entry) bool { return e.Kind == ledger.Asked && e.Child == child.ID }); i >= 0 {
		return g.state.Inbox[i], true
	}
	return ledger.Entry{}, false
}
