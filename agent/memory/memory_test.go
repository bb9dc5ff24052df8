package memory

import (
	"context"
	"errors"
	"strings"
	"testing"

	"agentforge/agent/store"
)

func TestMeaningFindsWhatWordsDoNot(t *testing.T) {
	s, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	m := Memory{DB: s.DB(), Owner: "a"}
	other := Memory{DB: s.DB(), Owner: "b"}
	if err := errors.Join(
		m.Learn(t.Context(), Entry{Situation: "parking the automobile", Action: "level two"}),
		m.Learn(t.Context(), Entry{Situation: "baking bread", Action: "use rye"}),
		other.Learn(t.Context(), Entry{Situation: "the car", Action: "is theirs"}),
	); err != nil {
		t.Fatal(err)
	}
	if found, err := m.Recall(t.Context(), "where is my car?", 3); err != nil || len(found) != 0 {
		t.Fatalf("by words alone: %v, %v", found, err)
	}

	m.Embed = func(_ context.Context, texts []string) (vectors [][]float32, _ error) {
		for _, text := range texts {
			vehicle := strings.Contains(text, "car") || strings.Contains(text, "automobile")
			vectors = append(vectors, map[bool][]float32{true: {1, 0.1}, false: {0.1, 1}}[vehicle])
		}
		return vectors, nil
	}
	if found, err := m.Recall(t.Context(), "where is my car?", 3); err != nil || len(found) != 1 || found[0].Action != "level two" {
		t.Errorf("by meaning: %v, %v", found, err)
	}

	m.Embed = func(context.Context, []string) ([][]float32, error) { return nil, errors.New("unreachable") }
	if found, err := m.Recall(t.Context(), "I baked today", 3); err == nil || len(found) != 1 {
		t.Errorf("with the embedding model down: %v, %v", found, err)
	}
}
