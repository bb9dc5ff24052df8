package rules

import (
	"fmt"
	"strings"
	"testing"
)

// reads checks what parse makes of each text. An empty want is a refusal that quotes the text.
func reads[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := parse(text)
		if want == "" && (err == nil || !strings.Contains(err.Error(), "“")) || want != "" && (err != nil || fmt.Sprint(got) != want) {
			t.Errorf("%q gives %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestDatesAreReadAsPeopleTypeThem(t *testing.T) {
	reads(t, ParseDate, map[string]string{
		" 2027-01-31 ": "2027-01-31", " 2027/1/5 ": "2027-01-05", "2027.1.5": "2027-01-05", "2027年1月5日": "2027-01-05", "２０２７－１－５": "2027-01-05",
		"2027-02-29": "", "01/05/2027": "", "tomorrow": "",
	})
}

func TestEveryPresetIsSound(t *testing.T) {
	for _, name := range Presets() {
		if r, err := Default().WithPreset(name); err != nil || r.Check() != nil {
			t.Errorf("%s: %v %v", name, err, r.Check())
		}
	}
}

func TestCheckNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(*Rules){
		"from 0 to 10080 minutes, not -1":  func(r *Rules) { r.Weekly = new(-1) },
		"from 0 to 1440 minutes, not 1441": func(r *Rules) { r.Daily[6] = new(1441) },
		"from 0 to 1440 minutes, not -5":   func(r *Rules) { r.Games = map[string]GameRule{"kart": {Daily: -5}} },
		"quiz level":                       func(r *Rules) { r.QuizLevel = 9 },
		"Quizzes can earn":                 func(r *Rules) { r.QuizMinutes = 241 },
		"forced to close":                  func(r *Rules) { r.CloseSeconds = 0 },
		"both numbers":                     func(r *Rules) { r.BreakAfter = 30 },
		"are both 07:00":                   func(r *Rules) { r.WeekendBedtime = hour(7) },
		"end before they start":            func(r *Rules) { r.WeekendHours = Hours{{600, 600}} },
		"all after bedtime":                func(r *Rules) { r.Bedtime, r.WeekendBedtime, r.Hours = hour(1), hour(1), Hours{{120, 180}} },
		"at most a year":                   func(r *Rules) { r.Exceptions = []Exception{{From: "2027-01-01", To: "2028-06-01"}} },
	} {
		r := Default()
		spoil(&r)
		if err := r.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
