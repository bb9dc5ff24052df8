package screens

import (
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

// closedShown is how long the child's card says which game was closed.
const closedShown = 10 * time.Minute

type ending struct {
	Game    string `json:"game"`
	Seconds int    `json:"seconds"`
}

type closed struct {
	Game   string `json:"game"`
	Reason string `json:"reason"`
	rule   rules.Reason
}

type chooseView struct {
	Players []player `json:"players"`
	Excuse  string   `json:"excuse"`
	Ending  *ending  `json:"ending"`
	Closed  *closed  `json:"closed"`
}

type player struct {
	ID       family.ID `json:"id"`
	Name     string    `json:"name"`
	Standing string    `json:"standing"`
	Locked   bool      `json:"locked"`
}

func (chooseView) card() string { return "choose" }

// Choose asks who is playing.
func (v Viewer) Choose() View {
	view := chooseView{Excuse: v.Excuse(v.Account), Ending: v.ending(), Closed: v.lastClosed("")}
	for _, child := range v.ChildrenOn(v.Account) {
		view.Players = append(view.Players, player{child.ID, child.Name, v.TimeLeft(v.Standing(child)), !child.PIN.IsZero()})
	}
	return view
}

// Ask is the child's form for a request.
type Ask struct{}

func (Ask) card() string { return "ask" }

// ending describes the game on this account that is in its grace, if one is.
func (v Viewer) ending() *ending {
	for _, r := range v.Device.Runs {
		if r.Account == v.Account && r.CloseAt.After(v.Now) {
			return &ending{v.GameName(r.Game), Seconds(r.CloseAt.Sub(v.Now))}
		}
	}
	return nil
}

// lastClosed says why a game was just closed, while that reason still holds.
func (v Viewer) lastClosed(child family.ID) *closed {
	last := v.Seat(v.Account).Closed
	if last.Child != child || v.Now.Sub(last.At) > closedShown || !v.Verdict(v.Account, last.Game).Blocked() {
		return nil
	}
	return &closed{v.GameName(last.Game), v.Reason(last.Verdict), last.Verdict.Reason}
}

type childView struct {
	Name        string      `json:"name"`
	Shared      bool        `json:"shared"`
	Playing     string      `json:"playing"`
	Ending      *ending     `json:"ending"`
	Closed      *closed     `json:"closed"`
	Excuse      string      `json:"excuse"`
	ParentPlays bool        `json:"parentPlays"`
	Clock       *countdown  `json:"clock"`
	Unlimited   bool        `json:"unlimited"`
	Blocked     *blocked    `json:"blocked"`
	News        *news       `json:"news"`
	Used        string      `json:"used"`
	Week        string      `json:"week"`
	Next        *figure     `json:"next"`
	Quizzes     bool        `json:"quizzes"`
	Games       []childGame `json:"games"`
}

type countdown struct {
	Seconds int    `json:"seconds"`
	Total   int    `json:"total"`
	Running bool   `json:"running"`
	Color   string `json:"color"`
}

type blocked struct {
	Icon    string `json:"icon"`
	Cause   string `json:"cause"`
	Outlook string `json:"outlook"`
	Game    string `json:"game"`
}

type news struct {
	Icon  string `json:"icon"`
	Style string `json:"style"`
	Text  string `json:"text"`
}

type figure struct {
	Icon  string `json:"icon"`
	Label string `json:"label"`
	Value string `json:"value"`
}

type childGame struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Icon    string `json:"icon"`
	Note    string `json:"note"`
	Running bool   `json:"running"`
	ByHand  bool   `json:"byHand"`
	Button  bool   `json:"button"`
	Allowed bool   `json:"allowed"`
}

func (childView) card() string { return "child" }

// Home is a child's own screen.
func (v Viewer) Home(child *household.Child) View {
	verdict, used := v.Standing(child), child.Usage.Days[v.Today()].Used
	view := childView{
		Name: child.Name, Shared: len(v.ChildrenOn(child.Account)) > 1, Playing: v.List(v.Playing(child)),
		Ending: v.ending(), Closed: v.lastClosed(child.ID), News: v.news(child),
		Excuse: v.Excuse(child.Account), ParentPlays: v.ParentPlaysOn(child.Account),
		Used: v.Length(used), Week: v.Length(child.UsedInWeek(v.Today())), Next: v.nextStop(child, verdict),
		Games: v.childGames(child), Quizzes: child.Rules.QuizMinutes > 0,
	}
	switch {
	case v.Excused(child.Account):
	case verdict.Blocked():
		view.Blocked = &blocked{Icon: reasonIcon(verdict.Reason), Cause: v.Cause(verdict.Reason), Outlook: v.Outlook(verdict)}
		if view.Closed != nil && view.Closed.rule == verdict.Reason {
			view.Blocked.Game, view.Closed = view.Closed.Game, nil
		}
	case verdict.Total == rules.Forever:
		view.Unlimited = true
	default:
		view.Clock = &countdown{Seconds(verdict.Total), Seconds(verdict.Total + used), v.Spending(child), timeColor(verdict.Total)}
	}
	return view
}

func reasonIcon(why rules.Reason) string {
	switch why {
	case rules.Bedtime:
		return "moon-star"
	case rules.Break:
		return "coffee"
	case rules.DaySpent, rules.WeekSpent:
		return "hourglass"
	case rules.OffHours:
		return "clock"
	default:
		return "hand"
	}
}

func timeColor(left time.Duration) string {
	switch {
	case left <= time.Minute:
		return "attention"
	case left <= 5*time.Minute:
		return "warning"
	}
	return "accent"
}

// nextStop is the third figure on the child's card: the most useful of what comes next.
func (v Viewer) nextStop(child *household.Child, verdict rules.Verdict) *figure {
	switch bedtime := child.Rules.BedtimeOn(v.Today()); {
	case verdict.Reason == rules.Break && !verdict.Blocked() && v.Spending(child):
		return &figure{"coffee", v.Say("Break in"), v.Left(verdict.Left)}
	case bedtime != nil:
		return &figure{"moon", v.Say("Bedtime"), bedtime.String()}
	case child.Rules.Weekly != nil:
		return &figure{"wallet", v.Say("Each week"), v.Minutes(*child.Rules.Weekly)}
	}
	return nil
}

// news tells the child what became of their request today.
func (v Viewer) news(child *household.Child) *news {
	if request, ok := v.Request(child); ok {
		return &news{"hand", "emphasis", v.Say("You asked for ${length} more. Waiting for a parent.", "length", v.Length(request.Length))}
	}
	switch answer := v.Family.LastAnswer(v.Family.Child(child.ID)); {
	case v.Now.Sub(answer.At).Abs() > time.Hour || rules.DateOf(answer.At) != v.Today():
		return nil
	case answer.Kind == family.Declined:
		return &news{"info", "emphasis", v.Say("A parent said no to ${length} more this time.", "length", v.Length(answer.Length))}
	case child.Usage.Days[v.Today()].Extra() == 0:
		return nil
	default:
		return &news{"gift", "good", v.Say("A parent gave you ${length} more today.", "length", v.Length(answer.Length))}
	}
}

// childGames puts first the games that can have a Play button.
func (v Viewer) childGames(child *household.Child) (list []childGame) {
	startable := slices.DeleteFunc(v.FamilyGames(), func(g games.Game) bool { return !g.Startable() })
	for _, game := range slices.Concat(startable, slices.DeleteFunc(v.FamilyGames(), games.Game.Startable)) {
		rule := child.Rules.Games[game.ID]
		if rule.Banned {
			continue
		}
		var notes []string
		if played := child.Usage.Days[v.Today()].Games[game.ID]; played > 0 {
			notes = append(notes, v.Say("${length} today", "length", v.Length(played)))
		}
		if rule != (rules.GameRule{}) {
			notes = append(notes, v.GameRule(rule))
		}
		running := slices.ContainsFunc(v.Device.Runs, func(r *device.Run) bool { return r.Account == child.Account && r.Game == game.ID })
		list = append(list, childGame{
			ID: game.ID, Title: game.Name, Icon: gameIcon(game), Note: strings.Join(notes, " · "), Running: running,
			ByHand: !game.Startable() && notes == nil, Button: game.Startable() && !running, Allowed: !v.Verdict(child.Account, game.ID).Blocked(),
		})
	}
	return list
}
