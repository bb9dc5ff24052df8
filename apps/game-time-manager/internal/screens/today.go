package screens

import (
	"cmp"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

// inboxShown keeps the children's figures within reach of a full inbox.
const inboxShown = 6

type todayView struct {
	frame
	Holds    []hold       `json:"holds"`
	Inbox    []Item       `json:"inbox"`
	More     int          `json:"more"`
	Children []childToday `json:"children"`
	Sharing  bool         `json:"sharing"`
	Weak     bool         `json:"weak"`
}

type hold struct {
	What  household.HoldKind `json:"what"`
	Child family.ID          `json:"child"`
	Text  string             `json:"text"`
}

type childToday struct {
	Child    family.ID `json:"child"`
	Name     string    `json:"name"`
	Standing string    `json:"standing"`
	Playing  string    `json:"playing"`
	Played   []played  `json:"played"`
	Used     string    `json:"used"`
	Week     string    `json:"week"`
	Spent    int       `json:"spent"`
	Whole    int       `json:"whole"`
}

type played struct {
	Game   string `json:"game"`
	Length string `json:"length"`
}

func (todayView) card() string { return "parent_today" }

// TodayPage is the parent's first page.
func (v Viewer) TodayPage() View {
	inbox := v.Inbox()
	view := todayView{
		frame: v.frame(tabs{Today: open}, v.Children[0]), Inbox: inbox[:min(len(inbox), inboxShown)], More: max(0, len(inbox)-inboxShown),
		Weak: slices.ContainsFunc(v.Checks(), func(k Check) bool { return k.Weak }), Sharing: len(v.ChildrenOn(v.Account)) > 0,
	}
	for _, h := range v.Holds(v.Account) {
		view.Holds = append(view.Holds, hold{h.What, cmp.Or(h.Child, new(household.Child)).ID, v.Hold(h)})
	}
	for _, child := range v.Children {
		view.Children = append(view.Children, v.childToday(child))
	}
	return view
}

func (v Viewer) childToday(child *household.Child) childToday {
	verdict, tally := v.Standing(child), child.Usage.Days[v.Today()]
	row := childToday{
		Child: child.ID, Name: child.Name, Standing: v.TimeLeft(verdict), Playing: v.List(v.Playing(child)),
		Used: v.Length(tally.Used), Week: v.Length(child.UsedInWeek(v.Today())),
		Spent: Seconds(tally.Used), Whole: max(1, Seconds(tally.Used+min(verdict.Total, rules.DayMinutes*time.Minute))),
	}
	for _, id := range mostPlayed(tally) {
		row.Played = append(row.Played, played{v.GameName(id), v.Length(tally.Games[id])})
	}
	if child.Rules.Weekly != nil {
		row.Week = v.Say("${used} of ${limit}", "used", row.Week, "limit", v.Minutes(*child.Rules.Weekly))
	}
	return row
}

type timeView struct {
	frame
	Special []specialDays `json:"special"`
}

type specialDays struct {
	What     string     `json:"what"`
	Note     string     `json:"note"`
	Date     rules.Date `json:"date"`
	Grounded bool       `json:"grounded"`
	Kind     string     `json:"kind"`
}

func (timeView) card() string { return "parent_time" }

// TimePage has a child's extra time, stops and special days.
func (v Viewer) TimePage(child *household.Child) View {
	view := timeView{frame: v.frame(tabs{Today: open}, child)}
	for _, e := range child.Rules.Exceptions {
		if e.To >= v.Today() {
			view.Special = append(view.Special, specialDays{v.Exception(e), e.Note, max(e.From, v.Today()), e.Grounded, e.Kind()})
		}
	}
	return view
}

type specialView struct {
	frame
	Today rules.Date `json:"today"`
}

func (specialView) card() string { return "parent_special" }

// SpecialPage is the form for a holiday or a grounding.
func (v Viewer) SpecialPage(child *household.Child) View {
	return specialView{v.frame(tabs{Today: open}, child), v.Today()}
}
