package referee

import (
	"slices"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
)

func TestTheCallsOnAGame(t *testing.T) {
	// At a second of its run, a game has so many seconds left, and gets a call.
	type moment struct {
		at, left time.Duration
		want     Call
	}
	timeUp := []moment{{0, 1, Warn}, {1, 0, Grace}}
	for name, c := range map[string]struct {
		grace   time.Duration
		moments []moment
		charged bool
	}{
		"each warning once":        {60, []moment{{0, 901, PlayOn}, {1, 900, Warn}, {2, 899, PlayOn}, {601, 300, Warn}, {841, 60, Warn}, {842, 59, PlayOn}}, true},
		"a late start warns once":  {60, []moment{{0, 200, Warn}, {1, 199, PlayOn}}, true},
		"more time, new warnings":  {60, []moment{{0, 50, Warn}, {1, 600, PlayOn}, {301, 300, Warn}, {541, 60, Warn}}, true},
		"grace, close, force":      {60, slices.Concat(timeUp, []moment{{60, 0, PlayOn}, {61, 0, Close}, {70, 0, PlayOn}, {71, 0, Force}}), true},
		"sleep skips no step":      {60, slices.Concat(timeUp, []moment{{9000, 0, Close}, {9001, 0, PlayOn}}), true},
		"a grant ends the closing": {60, slices.Concat(timeUp, []moment{{61, 0, Close}, {62, 999, PlayOn}, {71, 990, PlayOn}, {72, 0, Grace}}), true},
		"no grace":                 {0, []moment{{0, 1, Warn}, {1, 0, Close}, {11, 0, Force}}, true},
		"started with no time":     {60, []moment{{0, 0, Close}, {1, 0, PlayOn}, {2, 0, Force}}, false},
		"it will not die":          {60, []moment{{0, 0, Close}, {11, 0, Force}, {12, 0, Stuck}, {13, 0, Force}}, true},
	} {
		var run Run
		start := time.Now()
		for _, m := range c.moments {
			timing := Timing{Grace: c.grace * time.Second, Close: 10 * time.Second}
			if got := run.Judge(rules.Verdict{Left: m.left * time.Second}, timing, start.Add(m.at*time.Second)); got != m.want {
				t.Errorf("%s: at second %d the call is %d, want %d", name, m.at, got, m.want)
			}
		}
		if run.Charged() != c.charged {
			t.Errorf("%s: charged is %t", name, run.Charged())
		}
	}
}
