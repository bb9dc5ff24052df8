package family

import (
	"slices"

	"agentforge/apps/game-time-manager/internal/games"
)

// filesKept is how many versions of one game are known by their contents.
const filesKept = 8

// GameAdded makes a program or a site a game, or gives a game another sign.
type GameAdded struct {
	Game games.Game `json:"game"`
}

func (b GameAdded) fold(s *State, _ Fact) { s.Games = games.Merge(s.Games, []games.Game{b.Game}) }

// GameDropped forgets what a parent added under an id.
type GameDropped struct {
	Game string `json:"game"`
}

func (b GameDropped) fold(s *State, _ Fact) {
	s.Games = slices.DeleteFunc(s.Games, func(g games.Game) bool { return g.ID == b.Game })
}

// GameNamed records that the family has a game, and what it is called.
type GameNamed struct {
	Game string `json:"game"`
	Name string `json:"name"`
}

func (b GameNamed) fold(s *State, _ Fact) { s.Names = with(s.Names, b.Game, b.Name) }

// GameSorted says that something is not a game, or is one after all.
type GameSorted struct {
	Game    string `json:"game"`
	Ignored bool   `json:"ignored,omitempty"`
}

func (b GameSorted) fold(s *State, _ Fact) {
	s.Ignored = slices.DeleteFunc(s.Ignored, func(id string) bool { return id == b.Game })
	if b.Ignored {
		s.Ignored, s.Files = append(s.Ignored, b.Game), without(s.Files, b.Game)
		s.Inbox = slices.DeleteFunc(s.Inbox, func(it Item) bool { return it.Game == b.Game })
	}
}

// Fingerprinted records a program that a game was seen to run.
type Fingerprinted struct {
	Game string            `json:"game"`
	File games.Fingerprint `json:"file"`
}

func (b Fingerprinted) fold(s *State, _ Fact) {
	if kept := s.Files[b.Game]; !slices.Contains(kept, b.File) {
		s.Files = with(s.Files, b.Game, slices.Concat(kept[max(0, len(kept)+1-filesKept):], []games.Fingerprint{b.File}))
	}
}

// UnknownCounted sets [State.CountUnknown].
type UnknownCounted struct {
	On bool `json:"on"`
}

func (b UnknownCounted) fold(s *State, _ Fact) { s.CountUnknown = b.On }
