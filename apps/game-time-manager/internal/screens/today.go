package screens

import (
	"cmp"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

// inboxShown is how much of it Today has, under the children.
const inboxShown = 6

type todayView struct {
	frame
	Holds    []hold       `json:"holds"`
	Inbox    []Item       `json:"inbox"`
	Waiting  int          `json:"waiting"`
	More     int          `json:"more"`
	Children []childToday `json:"children"`
	Sharing  bool         `json:"sharing"`
	Weak     bool         `json:"weak"`
	Others   []computer   `json:"others"`
}

type hold struct {
	What  household.HoldKind `json:"what"`
	Child family.ID          `json:"child"`
	Text  string             `json:"text"`
}

type childToday struct {
	Child    family.ID   `json:"child"`
	Name     string      `json:"name"`
	Look     family.Look `json:"look"`
	Standing string      `json:"standing"`
	Outlook  string      `json:"outlook"`
	Debt     string      `json:"debt"`
	Playing  string      `json:"playing"`
	Played   []played    `json:"played"`
	Used     string      `json:"used"`
	Week     string      `json:"week"`
	Spent    int         `json:"spent"`
	Whole    int         `json:"whole"`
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
		frame: v.frame(tabs{Today: open}, v.Children[0]), Waiting: len(inbox), Inbox: inbox[:min(len(inbox), inboxShown)], More: max(0, len(inbox)-inboxShown),
		Others: v.others(), Weak: v.Phone == "" && slices.ContainsFunc(v.Checks(), func(k Check) bool { return k.Weak }), Sharing: len(v.ChildrenOn(v.Account)) > 0,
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
		Child: child.ID, Name: child.Name, Look: child.Look, Standing: v.TimeLeft(verdict), Playing: v.List(v.PlayingAnywhere(child, v.Phone != "")), Debt: v.debts(child),
		Used: v.Length(tally.Used), Week: v.weekSoFar(child),
		Spent: Seconds(tally.Used), Whole: max(1, Seconds(tally.Used+min(verdict.Total, rules.DayMinutes*time.Minute))),
	}
	for _, id := range mostPlayed(tally) {
		row.Played = append(row.Played, played{v.GameName(id), v.Length(tally.Games[id])})
	}
	for _, b := range []rules.Budget{rules.Video, rules.Screen} {
		if a := child.Under(b); a.Rules.Limits() {
			row.Played = append(row.Played, played{v.Budget(b), v.Length(a.Usage.Days[v.Today()].Used) + " · " + v.TimeLeft(v.StandingIn(child, b))})
		} else if used := a.Usage.Days[v.Today()].Used; used >= time.Minute {
			row.Played = append(row.Played, played{v.Budget(b), v.Length(used)})
		}
	}
	if verdict.Blocked() && !verdict.Until.IsZero() {
		row.Outlook = v.Say("Can play again at ${when}", "when", v.Soon(verdict.Until))
	}
	return row
}

// weekSoFar sets the week's play against all that the week allows, with its gifts and holidays, so that the two agree with the time left.
func (v Viewer) weekSoFar(child *household.Child) string {
	used := child.UsedInWeek(v.Today())
	left, _ := child.Rules.BudgetLeft(child.Usage, v.Today())
	if left == rules.Forever {
		return v.Length(used)
	}
	return v.Say("${used} of ${limit}", "used", v.Length(used), "limit", v.Length(used+left+child.Usage.Days[v.Today()].Extra()))
}

type timeView struct {
	frame
	Standing string        `json:"standing"`
	Budgets  []choice      `json:"budgets"`
	Bedtime  bool          `json:"bedtime"`
	Special  []specialDays `json:"special"`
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
	view := timeView{frame: v.frame(tabs{Today: open}, child), Budgets: v.limited(child), Standing: v.Say("${sentence}.", "sentence", v.TimeLeft(v.Standing(child)))}
	if bedtime := v.Bedtime(child.Rules); bedtime != "" {
		view.Bedtime, view.Standing = true, v.Sentences(view.Standing, bedtime)
	}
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

// debts words what overspending has cost a child, under each budget.
func (v Viewer) debts(child *household.Child) string {
	var said []string
	for _, b := range rules.Budgets() {
		if debt := v.Debt(child.Under(b)); debt != "" {
			said = append(said, v.About(b, debt))
		}
	}
	return v.Sentences(said...)
}
