package store

import (
	"testing"
	"time"
)

func TestADeletedGameIsErasedOnlyAfterThirtyDays(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var g Game
	if err := s.Save(ctx, &g); err != nil {
		t.Fatal(err)
	}
	if err := s.Delete(ctx, g.ID); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ days, want int64 }{{29, g.ID}, {31, 0}} {
		if err := s.forgetDeleted(ctx, time.Now().AddDate(0, 0, int(c.days))); err != nil {
			t.Fatal(err)
		}
		if got, err := s.LastDeleted(ctx); err != nil || got != c.want {
			t.Errorf("after %d days the last deleted game is %d (%v)", c.days, got, err)
		}
	}
}
