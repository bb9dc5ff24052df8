package guard

import (
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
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
		return func() (change, error) { return c.setGameRule(gameRuleArgs{Game: e.Game, Rule: rule}) }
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

func (c *call) clockOptions(just func(string, func()) func() (change, error)) []option {
	clock := &c.state.Clock
	keep := option{"no", c.say("OK", nil), just(c.say("Game Time keeps its own time.", nil), func() { clock.Wary, clock.Adrift = false, false })}
	if clock.Skew == 0 {
		return []option{keep}
	}
	own, computers := vars{"when": c.stamp(clock.Now)}, vars{"when": c.stamp(clock.Last.Wall)}
	keep.Title = c.say("It is ${when}", own)
	return []option{keep, {"yes", c.say("It is ${when}", computers), just(c.say("Game Time now goes by the computer's clock: ${when}.", computers), c.acceptClock)}}
}

// acceptClock moves every deadline with the clock, so that none is put off by years.
func (g *Guard) acceptClock() {
	before := g.now()
	g.state.Clock.Accept()
	by := g.now().Sub(before)
	deadlines := []*time.Time{&g.state.PausedUntil, &g.state.Tries.Next, &g.state.RecoveryTries.Next}
	for _, child := range g.state.Family.Children {
		deadlines = append(deadlines, &child.Rules.StoppedUntil, &child.Tries.Next)
	}
	for _, r := range g.state.Runs {
		deadlines = append(deadlines, &r.CloseAt, &r.ForceAt)
	}
	for _, s := range g.seats {
		deadlines = append(deadlines, &s.parentUntil, &s.reportedAt, &s.appSeen, &s.appRestarted, &s.parentSeen)
	}
	for v := range g.visitors {
		deadlines = append(deadlines, &v.until)
	}
	for _, t := range deadlines {
		if !t.IsZero() {
			*t = t.Add(by)
		}
	}
	g.library.unknown = nil
	g.rewind()
}

func (w voice) stamp(t time.Time) string {
	t = t.In(w.moment.Location())
	return string(rules.DateOf(t)) + " " + rules.ClockOf(t).String()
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
			return change{summary: ch.summary, apply: func() { ch.apply(); c.dismiss(item) }}, err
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

// tell words an entry for the parent.
func (c *call) tell(e ledger.Entry) string {
	v := vars{"name": c.say("Someone", nil), "game": c.gameName(e.Game), "length": c.length(e.Length.Abs()), "text": e.Text, "cause": c.cause(rules.Reason(e.Text))}
	if child := c.child(e.Child); child != nil {
		v["name"] = child.Name
	}
	english := entryWords()[e.Kind]
	switch {
	case e.Kind == ledger.Asked && e.Text == "":
		english = phrase("${name} asks for ${length} more.")
	case e.Kind == ledger.WrongPIN && e.Child != "":
		english = phrase("Someone typed a wrong PIN for ${name}.")
	case e.Kind == ledger.ClockMoved && e.Length < 0:
		english = phrase("The computer's clock was set back by ${length}. Game Time did not follow it.")
	case e.Kind == ledger.Unknown:
		v["game"] = games.Process{Path: e.Text}.Name()
	}
	return c.say(english, v)
}

// phrase marks English that is translated later, for the test that finds what has no translation.
func phrase(english string) string { return english }

func entryWords() map[ledger.Kind]string {
	return map[ledger.Kind]string{
		ledger.Granted:    phrase("${name} was given ${length}."),
		ledger.Asked:      phrase("${name} asks for ${length} more: “${text}”"),
		ledger.Declined:   phrase("${name} was not given the ${length} they asked for."),
		ledger.Refused:    phrase("${name} could not start ${game} (${cause})."),
		ledger.Closed:     phrase("${game} was closed for ${name} (${cause})."),
		ledger.Changed:    phrase("${text}"),
		ledger.Chosen:     phrase("${name} sat down to play."),
		ledger.WrongPIN:   phrase("Someone typed a wrong parent PIN or recovery code."),
		ledger.Recovered:  phrase("The recovery code was used to set a new PIN."),
		ledger.NewGame:    phrase("New game: ${game}. It counts as game time."),
		ledger.Unknown:    phrase("Is ${game} a game? It ran for over ${length}, and was not counted."),
		ledger.Off:        phrase("The computer was off for ${length}."),
		ledger.Asleep:     phrase("The computer slept for ${length}."),
		ledger.Stopped:    phrase("The guard was stopped for ${length} while the computer was on. Someone may have ended it."),
		ledger.ClockMoved: phrase("The computer's clock was set forward by ${length}. Game Time did not follow it."),
		ledger.AppEnded:   phrase("The app was ended without the PIN, and has been started again."),
		ledger.AppMissing: phrase("${game} ran while the app was not running. It was counted, but there were no warnings, and browser games were not seen."),
		ledger.LockedPlay: phrase("${game} ran for over ${length} while the screen was said to be locked. That time was not counted."),
		ledger.Stuck:      phrase("${game} went on after time was up, and could not be closed. It is still counted."),
		ledger.Deleted:    phrase("Game Time's records were deleted. The rules and this week's time were restored from a spare copy."),
		ledger.Damaged:    phrase("Game Time's records were damaged. The rules and this week's time were restored from a spare copy."),
		ledger.Replaced:   phrase("Game Time's records were older than its spare copy, so the spare copy was used."),
		ledger.Lost:       phrase("Game Time's records and their spare copy were both destroyed, so it had to be set up again."),
		ledger.Unsaved:    phrase("Game Time cannot save its records; the disk may be full. The limits still apply. Free some space."),
	}
}
