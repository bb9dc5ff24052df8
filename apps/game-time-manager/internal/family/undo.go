package family

import (
	"reflect"
	"slices"

	"agentforge/apps/game-time-manager/internal/games"
)

// Reversible goes with the facts of a parent's change, and holds those that would
// take it back. It may hold a child's PIN, so no backup has it.
type Reversible struct {
	record
	Back     []Draft      `json:"back"`
	Programs []games.Game `json:"programs,omitempty"` // where the games that Back brings back are
}

// Undone records that a change was taken back. The facts beside it do that.
type Undone struct {
	record
	Change ID      `json:"change"`
	About  []Draft `json:"about"`
}

// Reverse returns the drafts that bring the family back to how it was before
// some facts led to s. The parent's own secrets never go back: whoever found the
// parent's view open could then choose a PIN that they knew.
func (s State) Reverse(before State, facts []Fact) (back []Draft) {
	before.PIN, before.Recovery = s.PIN, s.Recovery
	for _, f := range facts {
		switch f.Body.(type) {
		case Grant, Took, Decline:
			back = append(back, Draft{Child: f.Child, Body: Revoked{f.ID, f.Day()}})
		}
	}
	for _, game := range s.Games {
		if !slices.ContainsFunc(before.Games, func(g games.Game) bool { return reflect.DeepEqual(g, game) }) {
			back = append(back, Draft{Body: GameDropped{game.ID}})
			s.Games = slices.DeleteFunc(slices.Clone(s.Games), func(g games.Game) bool { return g.ID == game.ID })
		}
	}
	want := s.Following(before)
	want.Games = before.Games
	return Quietly(append(back, s.Restate(want)...)...)
}

// A Decision is one change of a parent's, as the list of them shows it.
type Decision struct {
	Origin
	About []Draft
	// Undo is nil if it cannot be taken back, or has been.
	Undo   *Reversible
	Undone bool
}

// Decisions returns the parents' changes among some facts, the latest first.
func Decisions(facts []Fact) (all []Decision) {
	undone := map[ID]bool{}
	for _, f := range slices.Backward(slices.SortedFunc(slices.Values(facts), Compare)) {
		if f.Change == "" {
			continue
		}
		i := slices.IndexFunc(all, func(d Decision) bool { return d.Change == f.Change })
		if i < 0 {
			i, all = len(all), append(all, Decision{Origin: f.Origin, Undone: undone[f.Change]})
		}
		if b, ok := f.Body.(Undone); ok {
			undone[b.Change] = true
		}
		if b, ok := f.Body.(Reversible); ok && !all[i].Undone {
			all[i].Undo = &b
		} else if !f.Quiet {
			all[i].About = slices.Insert(all[i].About, 0, f.Draft)
		}
	}
	return slices.DeleteFunc(all, func(d Decision) bool { return len(d.About) == 0 })
}
