package changes

import (
	"cmp"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
)

// WeekHours are hours for single days of the week.
type WeekHours struct {
	MondayHours    string `json:"monday_hours" about:"Like hours, or none"`
	TuesdayHours   string `json:"tuesday_hours"`
	WednesdayHours string `json:"wednesday_hours"`
	ThursdayHours  string `json:"thursday_hours"`
	FridayHours    string `json:"friday_hours"`
	SaturdayHours  string `json:"saturday_hours"`
	SundayHours    string `json:"sunday_hours"`
}

func (w *WeekHours) fields() [7]*string {
	return [7]*string{&w.MondayHours, &w.TuesdayHours, &w.WednesdayHours, &w.ThursdayHours, &w.FridayHours, &w.SaturdayHours, &w.SundayHours}
}

// edit changes the days that are named, and lifts the limit from those that are cleared.
func (w WeekHours) edit(r rules.Rules, cleared []string, read timeReader) (_ rules.Rules, err error) {
	var week [7]rules.Hours
	named := false
	for day, text := range w.fields() {
		switch typed := strings.ToLower(strings.TrimSpace(*text)); {
		case typed == screens.NoHours:
			week[day] = rules.Hours{}
		case typed == "all day" || typed == "" && slices.Contains(cleared, rules.DayName(day)+"_hours"):
			week[day] = rules.AllDay()
		case typed != "":
			err = cmp.Or(err, parseInto(&week[day], *text, read.hours))
		default:
			week[day] = r.WeekdayHours(day)
			continue
		}
		named = true
	}
	if named && err == nil {
		r = r.WithWeek(week)
	}
	return r, err
}

// RulesForm is the whole of the rules' form. It is apart from [Rules], as a model has no grid.
type RulesForm struct {
	Rules
	Week string `json:"week" about:"Each day's hours, Monday first, with semicolons between"`
}

// SaveRules changes what was touched in the form. Of the grid, that is the days that differ from how it was drawn.
func (p Planner) SaveRules(args RulesForm) (Plan, error) {
	days, shown := strings.Split(args.Week, ";"), strings.Split(p.Form["week"], ";")
	for day, field := range args.fields() {
		if day < len(days) && (day >= len(shown) || days[day] != shown[day]) {
			*field = cmp.Or(*field, days[day])
		}
	}
	return p.SetRules(args.Rules)
}
