package screens

import (
	"fmt"
	"strings"

	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

type rulesView struct {
	frame
	Summary string      `json:"summary"`
	Rules   rules.Rules `json:"rules"`
	Shown   rulesForm   `json:"shown"`
	Early   []dayField  `json:"early"`
	Late    []dayField  `json:"late"`
}

// A rulesForm is what each input holds when the card is drawn. Save sends it back; see serverkit.Form.
type rulesForm struct {
	Weekly         string `json:"weekly_minutes"`
	Monday         string `json:"monday_minutes"`
	Tuesday        string `json:"tuesday_minutes"`
	Wednesday      string `json:"wednesday_minutes"`
	Thursday       string `json:"thursday_minutes"`
	Friday         string `json:"friday_minutes"`
	Saturday       string `json:"saturday_minutes"`
	Sunday         string `json:"sunday_minutes"`
	Bedtime        string `json:"bedtime"`
	WeekendBedtime string `json:"weekend_bedtime"`
	Wake           string `json:"wake"`
	Hours          string `json:"hours"`
	WeekendHours   string `json:"weekend_hours"`
	BreakAfter     string `json:"break_after_minutes"`
	BreakFor       string `json:"break_minutes"`
	Grace          string `json:"grace_seconds"`
	Close          string `json:"close_seconds"`
	QuizLevel      string `json:"quiz_level"`
	QuizMinutes    string `json:"quiz_minutes"`
}

type dayField struct {
	ID      string `json:"id"`
	Day     string `json:"day"`
	Minutes string `json:"minutes"`
}

func (rulesView) card() string { return "parent_rules" }

// RulesPage is the form of a child's standing rules.
func (v Viewer) RulesPage(child *household.Child) View {
	r := child.Rules
	shown := rulesForm{
		Weekly: textOf(r.Weekly), Bedtime: textOf(r.Bedtime), WeekendBedtime: textOf(r.WeekendBedtime), Wake: r.Wake.String(),
		Hours: typedHours(r.Hours), WeekendHours: typedHours(r.WeekendHours),
		Grace: textOf(&r.GraceSeconds), Close: textOf(&r.CloseSeconds), QuizLevel: textOf(&r.QuizLevel), QuizMinutes: textOf(&r.QuizMinutes),
	}
	if r.BreakAfter > 0 {
		shown.BreakAfter, shown.BreakFor = textOf(&r.BreakAfter), textOf(&r.BreakFor)
	}
	var days []dayField
	for i, field := range []*string{&shown.Monday, &shown.Tuesday, &shown.Wednesday, &shown.Thursday, &shown.Friday, &shown.Saturday, &shown.Sunday} {
		*field = textOf(r.Daily[i])
		days = append(days, dayField{rules.DayName(i) + "_minutes", v.Weekday(i), *field})
	}
	return rulesView{v.frame(tabs{Rules: open}, child), v.Rules(r), r, shown, days[:4], days[4:]}
}

func textOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// typedHours writes hours as a field sends them.
func typedHours(h rules.Hours) string { return strings.ReplaceAll(h.String(), "–", "-") }
