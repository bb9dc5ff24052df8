package engine

import (
	"fmt"
	"testing"
)

func TestEachLevelBeatsTheOneTwoBelow(t *testing.T) {
	levels := Levels()
	for i, strong := range levels[2:] {
		weak, games := levels[i], 6
		if strong.nodes > 20_000 {
			games = 2
		}
		points := match(t, strong, weak, games, true)
		t.Logf("%d against %d: %v of %d", strong.Elo, weak.Elo, points, games)
		if points <= float64(games)/2 {
			t.Errorf("%d did not beat %d", strong.Elo, weak.Elo)
		}
	}
}

// BenchmarkMatches plays longer matches, every game to its end.
func BenchmarkMatches(b *testing.B) {
	const games = 20
	levels := Levels()
	for i, strong := range levels[2:] {
		b.Run(fmt.Sprintf("%d-%d", strong.Elo, levels[i].Elo), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(match(b, strong, levels[i], games, false), "points-of-20")
			}
		})
	}
}
