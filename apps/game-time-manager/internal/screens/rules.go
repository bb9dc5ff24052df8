package screens

import (
	"cmp"
	"fmt"
	"strings"

	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

type rulesView struct {
	frame
	Budget  rules.Budget `json:"budget"`
	Budgets []tab        `json:"budgets"`
	Games   bool         `json:"games"`
	Screen  bool         `json:"screen"`
	Summary string       `json:"summary"`
	Rules   rules.Rules  `json:"rules"`
	Shown   rulesForm    `json:"shown"`
	Early   []dayField   `json:"early"`
	Late    []dayField   `json:"late"`
	Presets []preset     `json:"presets"`
	// Uneven says that some days have hours of their own, so that only the grid can show them.
	Uneven bool       `json:"uneven"`
	Week   comingWeek `json:"week"`
}

// A rulesForm is what each input holds when the card is drawn. Save sends it back; see serverkit.Form.
type rulesForm struct {
	Weekly         string  `json:"weekly_minutes"`
	Monday         string  `json:"monday_minutes"`
	Tuesday        string  `json:"tuesday_minutes"`
	Wednesday      string  `json:"wednesday_minutes"`
	Thursday       string  `json:"thursday_minutes"`
	Friday         string  `json:"friday_minutes"`
	Saturday       string  `json:"saturday_minutes"`
	Sunday         string  `json:"sunday_minutes"`
	Bedtime        string  `json:"bedtime"`
	WeekendBedtime string  `json:"weekend_bedtime"`
	Wake           string  `json:"wake"`
	Hours          *string `json:"hours,omitzero"`
	WeekendHours   *string `json:"weekend_hours,omitzero"`
	Week           string  `json:"week"`
	CarryOver      string  `json:"carry_over_minutes"`
	BreakAfter     string  `json:"break_after_minutes"`
	BreakFor       string  `json:"break_minutes"`
	Grace          string  `json:"grace_seconds"`
	Close          string  `json:"close_seconds"`
	QuizLevel      string  `json:"quiz_level,omitempty"`
	QuizMinutes    string  `json:"quiz_minutes,omitempty"`
	SchoolOpen     string  `json:"school_open,omitempty"`
}

type dayField struct {
	ID      string `json:"id"`
	Day     string `json:"day"`
	Minutes string `json:"minutes"`
}

func (rulesView) card() string { return "parent_rules" }

// RulesPage is the form of a child's standing rules.
func (v Viewer) RulesPage(child *household.Child, b rules.Budget) View {
	r := child.Under(b).Rules
	shown := rulesForm{
		Weekly: textOf(r.Weekly), Bedtime: textOf(r.Bedtime), WeekendBedtime: textOf(r.WeekendBedtime), Wake: r.Wake.String(),
		Grace: textOf(&r.GraceSeconds), Close: textOf(&r.CloseSeconds),
	}
	if b == rules.Games {
		shown.QuizLevel, shown.QuizMinutes = textOf(&r.QuizLevel), textOf(&r.QuizMinutes)
	}
	if b == rules.Screen {
		shown.SchoolOpen = textOf(&r.SchoolOpen)
	}
	if r.BreakAfter > 0 {
		shown.BreakAfter, shown.BreakFor = textOf(&r.BreakAfter), textOf(&r.BreakFor)
	}
	if r.CarryOver > 0 {
		shown.CarryOver = textOf(&r.CarryOver)
	}
	if !r.HasDayHours() {
		shown.Hours, shown.WeekendHours = new(typedHours(r.Hours)), new(typedHours(r.WeekendHours))
	}
	var days []dayField
	var week []string
	for i, field := range []*string{&shown.Monday, &shown.Tuesday, &shown.Wednesday, &shown.Thursday, &shown.Friday, &shown.Saturday, &shown.Sunday} {
		*field = textOf(r.Daily[i])
		week = append(week, cmp.Or(typedHours(r.WeekdayHours(i)), NoHours))
		days = append(days, dayField{rules.DayName(i) + "_minutes", v.Weekday(i), *field})
	}
	shown.Week = strings.Join(week, ";")
	return rulesView{
		v.frame(tabs{Rules: open}, child), b, v.budgetTabs(b), b == rules.Games, b == rules.Screen, cmp.Or(v.Rules(r), v.Say("This is counted, and not limited.")),
		r, shown, days[:4], days[4:], v.presets(r, b), r.HasDayHours(), v.comingWeek(child.Under(b)),
	}
}

// NoHours is how a day with no play is written.
const NoHours = "none"

type preset struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Rules string `json:"rules"`
}

// presets words all that each would set in place of some rules.
func (v Viewer) presets(r rules.Rules, b rules.Budget) (list []preset) {
	r.Hours, r.WeekendHours, r.DayHours, r.CarryOver = nil, nil, [7]rules.Hours{}, 0 // which none of them touches
	for _, id := range rules.Presets() {
		set, _ := r.WithPresetFor(b, id) // it is one
		words := v.Rules(set)
		if set.QuizLevel != r.QuizLevel {
			words = v.Sentences(words, v.Say("Grade ${n} maths.", "n", set.QuizLevel))
		}
		list = append(list, preset{id, v.Say("preset." + id), words})
	}
	return list
}

// otherLimits words the figures that each preset offers for video and the screen.
func (v Viewer) otherLimits() (list []preset) {
	for _, id := range rules.Presets() {
		video, _ := rules.Video.Initial().WithPresetFor(rules.Video, id) // it is one
		screen, _ := rules.Screen.Initial().WithPresetFor(rules.Screen, id)
		list = append(list, preset{id, v.Say("preset." + id), v.Say("Video ${video} (${more} at weekends), screen ${screen} (${most}).",
			"video", v.Minutes(*video.Daily[0]), "more", v.Minutes(*video.Daily[5]), "screen", v.Minutes(*screen.Daily[0]), "most", v.Minutes(*screen.Daily[5]))})
	}
	return list
}

type comingWeek struct {
	From int       `json:"from"`
	Rows []dayLine `json:"rows"`
}

type dayLine struct {
	Label string    `json:"label"`
	Spans []opening `json:"spans"`
}

type opening struct {
	From rules.Clock `json:"from"`
	To   rules.Clock `json:"to"`
}

func (v Viewer) comingWeek(a household.Allowance) comingWeek {
	week := comingWeek{From: 6 * 60}
	for _, day := range rules.Prospects(a.Rules, a.Usage, v.Now) {
		row := dayLine{Label: v.ShortWeekday(day.Date) + " · " + v.Length(day.Most), Spans: []opening{}}
		for _, w := range day.Hours {
			row.Spans, week.From = append(row.Spans, opening(w)), min(week.From, int(w.From)/60*60)
		}
		week.Rows = append(week.Rows, row)
	}
	return week
}

func textOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// typedHours writes hours as a field sends them.
func typedHours(h rules.Hours) string { return strings.ReplaceAll(h.String(), "–", "-") }
