package course

import (
	"slices"
	"testing"

	"agentforge/apps/chess-game/internal/opponent"
	"agentforge/internal/phrase"
)

func TestLessonsAreSoundAndTranslated(t *testing.T) {
	lessons, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range lessons {
		for i, step := range lesson.Steps {
			solution, err := step.Solution()
			if err != nil {
				t.Fatalf("%s %d: %v", lesson.ID, i+1, err)
			}
			if chinese := phrase.In("zh"); !chinese.Has(lesson.Title) || !chinese.Has(step.Task) || (solution.Len()%2 == 1) == (step.MateWithin > 0) {
				t.Errorf("%s %d needs Chinese, and either a line that the learner ends or a mate", lesson.ID, i+1)
			}
			if !slices.Contains([]string{"back-rank", "fork", "pin", "skewer"}, lesson.ID) {
				continue
			}
			best, err := opponent.AnalyseBuiltin(t.Context(), solution.Until(0), 20_000)
			if err != nil || best.Moves[0] != solution.Move(0).String() {
				t.Errorf("%s %d teaches %s, but the engine prefers %v (%v)", lesson.ID, i+1, solution.Move(0), best, err)
			}
		}
	}
}
