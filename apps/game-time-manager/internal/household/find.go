package household

import (
	"cmp"
	"strings"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/internal/phrase"
)

// EveryChild stands for all the children where a call names one.
const EveryChild = "*"

// MeansEveryChild reports whether a call names no one child.
func MeansEveryChild(name string) bool { return name == "" || name == EveryChild }

// Whose finds the child that a call names. With no name it is the only child,
// or else the one at the caller's screen.
func (s *Snapshot) Whose(caller Actor, name string) (*Child, error) {
	name = strings.TrimSpace(name)
	switch child := cmp.Or(Named(s.Children, name), s.Child(family.ID(name))); {
	case child != nil:
		return child, nil
	case name != "":
		return nil, phrase.New("There is no child called “${name}”. The children are ${names}.", "name", name, "names", phrase.List(Names(s.Children)))
	case len(s.Children) == 1:
		return s.Children[0], nil
	case s.Player(caller.Account) != nil && !caller.Parent:
		return s.Player(caller.Account), nil
	}
	return nil, phrase.New("Say which child: ${names}.", "names", phrase.List(Names(s.Children)))
}

// OneOrAll finds the child that a call names, or with no name every child.
func (s *Snapshot) OneOrAll(caller Actor, name string) ([]*Child, error) {
	if MeansEveryChild(name) {
		return s.Children, nil
	}
	child, err := s.Whose(caller, name)
	return []*Child{child}, err
}

// Me returns the child who is calling.
func (s *Snapshot) Me(caller Actor) (*Child, error) {
	if child := s.Player(caller.Account); child != nil {
		return child, nil
	}
	return nil, phrase.New("Choose your name in Game Time first.")
}
