package rules

import (
	"reflect"
	"slices"

	"agentforge/internal/phrase"
)

// Presets names the sets of limits that [Rules.WithPreset] knows.
func Presets() []string { return []string{"simple", "young", "school", "teen", "weekends"} }

// WithPreset replaces the budgets, bedtimes and breaks, and fits the quiz to an age. No preset names hours, so they stay.
func (r Rules) WithPreset(name string) (Rules, error) {
	set := func(weekly, schoolDay, weekend int, bedtime, weekendBedtime Clock, breakAfter int) {
		r.Weekly, r.Bedtime, r.WeekendBedtime = &weekly, &bedtime, &weekendBedtime
		r.Daily = [7]*int{&schoolDay, &schoolDay, &schoolDay, &schoolDay, &schoolDay, &weekend, &weekend}
		r.BreakAfter, r.BreakFor = breakAfter, 10
	}
	// A level that the parent chose is kept.
	grade := func(level int) {
		if slices.Contains([]int{Default().QuizLevel, 1, 4, 7}, r.QuizLevel) {
			r.QuizLevel = level
		}
	}
	switch name {
	case "simple":
		r.Weekly, r.Daily, r.Bedtime, r.WeekendBedtime, r.BreakAfter, r.BreakFor = Default().Weekly, [7]*int{}, nil, nil, 0, 0
	case "young":
		set(240, 30, 60, 19*60+30, 20*60, 30)
		grade(1)
	case "school":
		set(420, 60, 120, 20*60+30, 21*60+30, 60)
		grade(4)
	case "teen":
		set(720, 90, 180, 22*60, 23*60, 90)
		grade(7)
	case "weekends":
		set(240, 0, 120, 20*60+30, 21*60+30, 60)
	default:
		return r, phrase.New("There is no preset called “${name}”. Choose simple, young, school, teen or weekends.", "name", name)
	}
	return r, nil
}

// FollowsPreset reports whether the limits that a preset replaces are just as some preset has them.
func (r Rules) FollowsPreset() bool {
	return slices.ContainsFunc(Presets(), func(name string) bool {
		preset, _ := r.WithPreset(name)
		preset.QuizLevel = r.QuizLevel
		return reflect.DeepEqual(preset, r)
	})
}

// WithPresetFor is [Rules.WithPreset] for any budget. Video and the screen get the same bedtimes, and no breaks.
func (r Rules) WithPresetFor(b Budget, name string) (Rules, error) {
	set, err := r.WithPreset(name)
	if b == Games || err != nil {
		return set, err
	}
	minutes := map[string][4]int{ // of video on a school day and at a weekend, and then of the screen
		"simple": {60, 60, 180, 180}, "young": {30, 60, 90, 150}, "school": {60, 90, 150, 240}, "teen": {90, 120, 240, 360}, "weekends": {0, 120, 60, 240},
	}[name]
	schoolDay, weekend := &minutes[0], &minutes[1]
	if b == Screen {
		schoolDay, weekend = &minutes[2], &minutes[3]
	}
	r.Weekly, r.Daily = nil, [7]*int{schoolDay, schoolDay, schoolDay, schoolDay, schoolDay, weekend, weekend}
	r.Bedtime, r.WeekendBedtime, r.BreakAfter, r.BreakFor = set.Bedtime, set.WeekendBedtime, 0, 0
	return r, nil
}
