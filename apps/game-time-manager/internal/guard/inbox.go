package guard

import (
	"slices"

	"agentforge/apps/game-time-manager/internal/ledger"
)

// An option is one answer to an item of the inbox.
type option struct {
	Answer string `json:"answer"`
	Title  string `json:"title"`
	plan   func() (change, error)
}

func (c *call) options(e ledger.Entry) []option {
	just := func(summary string, apply func()) func() (change, error) {
		return func() (change, error) { return change{summary: summary, apply: apply}, nil }
	}
	gameRule := func(rule string) func() (change, error) {
		return func() (change, error) { return c.setGameRule(gameRuleArgs{Game: e.Game, Rule: rule, wary: true}) }
	}
	noted := just(c.say("Noted.", nil), func() {})
	switch e.Kind {
	case ledger.Asked:
		child := c.child(e.Child)
		return []option{
			{"yes", c.say("Give ${length}", vars{"length": c.length(e.Length)}), func() (change, error) {
				return c.grant(childMinutes{e.Child, wholeMinutes(e.Length)})
			}},
			{"no", c.say("Not today", nil), just(c.say("${name} gets no more time this time.", vars{"name": child.Name}), func() {
				child.Answer = c.note(ledger.Entry{Kind: ledger.Declined, Child: e.Child, Length: e.Length})
			})},
		}
	case ledger.NewGame:
		return []option{
			{"yes", c.say("Count it", nil), noted},
			{"free", c.say("Make it free", nil), gameRule("free")},
			{"ban", c.say("Ban it", nil), gameRule("banned")},
			{"no", c.say("Not a game", nil), func() (change, error) { return c.removeGame(struct{ Game string }{e.Game}) }},
		}
	case ledger.Unknown:
		return []option{
			{"yes", c.say("It's a game", nil), func() (change, error) { return c.addGame(gameArgs{Path: e.Text}) }},
			{"no", c.say("Not a game", nil), just(c.say("You will not be asked about ${path} again.", vars{"path": e.Text}), func() {
				c.state.Family.Ignored = append(c.state.Family.Ignored, e.Text)
			})},
		}
	case ledger.ClockMoved:
		return c.clockOptions(just)
	default:
		return []option{{"yes", c.say("OK", nil), noted}}
	}
}

func (c *call) answer(args struct {
	Item   int64
	Answer string
}) (change, error) {
	i := slices.IndexFunc(c.state.Inbox, func(e ledger.Entry) bool { return e.ID == args.Item })
	if i < 0 {
		return change{}, refuse("That has been answered already, or has changed. Look at the inbox again.", nil)
	}
	item := c.state.Inbox[i]
	var answers []string
	for _, o := range c.options(item) {
		if answers = append(answers, o.Answer); o.Answer == args.Answer {
			ch, err := o.plan()
			return change{summary: ch.summary, warning: ch.warning, apply: func() { ch.apply(); c.dismiss(item) }}, err
		}
	}
	return change{}, refuse("Answer with one of: ${answers}.", vars{"answers": c.list(answers)})
}

func (g *Guard) dismiss(item ledger.Entry) {
	g.state.Inbox = slices.DeleteFunc(g.state.Inbox, func(e ledger.Entry) bool { return e.ID == item.ID })
}

// An item is an entry of the inbox, in words.
type item struct {
	ID      int64    `json:"id"`
	Kind    string   `json:"kind"`
	Icon    string   `json:"icon"`
	Style   string   `json:"style"`
	Text    string   `json:"text"`
	Detail  string   `json:"detail"`
	Options []option `json:"options"`
}

// inbox returns requests first, then alerts, then games to sort.
func (c *call) inbox() []item {
	var requests, alerts, sorting []item
	for _, e := range slices.Backward(c.state.Inbox) {
		it := item{ID: e.ID, Kind: string(e.Kind), Text: c.tell(e), Detail: c.when(e.At), Options: c.options(e)}
		if e.Count > 1 && e.Kind != ledger.Asked {
			it.Detail = c.say("${n} times, last at ${when}", vars{"n": e.Count, "when": it.Detail})
		}
		switch e.Kind {
		case ledger.Asked:
			it.Icon, it.Style = "hand", "accent"
			requests = append(requests, it)
		case ledger.NewGame, ledger.Unknown:
			it.Icon, it.Style = "gamepad-2", "emphasis"
			if e.Text != "" {
				it.Detail = e.Text
			}
			sorting = append(sorting, it)
		default:
			it.Icon, it.Style = "triangle-alert", "warning"
			alerts = append(alerts, it)
		}
	}
	return slices.Concat([]item{}, requests, alerts, sorting)
}
