package first

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
)

// A Lineage stands for one set-up. Release 1.0 numbered its children and entries
// from 1, so their ids are made from it. Two copies of one store, such as an
// account's and its service's, then get the same ids, and merge with nothing counted twice.
type Lineage string

// Lineage tells a set-up by its first entry or, failing that, by a salt.
func (s *State) Lineage(past History) Lineage {
	if len(past.Entries) > 0 {
		return Lineage(Lineage("").id(past.Entries[0].key()))
	}
	return Lineage(Lineage("").id(fmt.Sprintf("%x", s.Family.Recovery.Salt)))
}

func (l Lineage) id(of string) family.ID {
	if of == "" {
		return ""
	}
	return family.ID(fmt.Sprintf("%.10x", sha256.Sum256([]byte(string(l)+"/"+of))))
}

func (e Entry) key() string { return fmt.Sprint(e.ID, " ", e.At.UnixNano(), " ", e.Kind) }

// fact adds the entry's number to its stamp, to keep the order of those made in one tick.
func (l Lineage) fact(e Entry) family.Fact {
	return family.Fact{
		Origin: family.Origin{ID: l.id(e.key()), Device: family.ID(l), Seq: e.ID, Stamp: family.Stamp(e.At.UnixMicro() + e.ID), At: e.At},
		Draft:  family.Draft{Child: l.id(e.Child), Body: family.Noted{Event: e.Event}},
	}
}

func (l Lineage) use(d Day) family.Use {
	return family.Use{Day: d.Date, Child: l.id(d.Child), Budget: rules.Games, Device: family.ID(l), Tally: d.Tally}
}

// Convert parts a checkpoint into what a family shares and what one computer keeps.
func (s *State) Convert(l Lineage) (f family.State, counters family.Counters, d device.State) {
	d = device.New()
	f, d.Choices = s.Family.convert(l)
	f.PausedUntil = s.PausedUntil
	d.Clock, d.Tries, d.RecoveryTries, d.Scope = s.Clock, s.Tries, s.RecoveryTries, s.Family.Scope
	d.Keeper, d.Running, d.Lost, d.LastNumber = s.Keeper, s.Running, s.Lost, s.LastID
	d.Players, d.Numbers = map[family.ID]*device.Player{}, map[family.ID]int64{}
	for _, c := range s.Family.Children {
		d.Players[l.id(c.ID)] = &device.Player{
			Person: c.ID, Tries: c.Tries, Quiz: c.Quiz, GraceAt: c.GraceAt,
			Sitting: map[rules.Budget]device.Sitting{rules.Games: {Length: c.Usage.Stretch, Ended: c.Usage.LastPlayed}},
		}
		for date, tally := range c.Usage.Days {
			counters.Join(l.use(Day{date, c.ID, tally}))
		}
		if c.Answer.Kind != "" {
			f.Given = append(f.Given, l.fact(c.Answer))
			if s.Clock.Now.Sub(c.Answer.At) > time.Hour { // which is how long that release showed one
				d.Players[l.id(c.ID)].Seen = l.fact(c.Answer).ID
			}
		}
	}
	d.Pen.Observe(f.Given...)
	for _, e := range s.Inbox {
		raised := l.fact(e)
		f.Inbox = append(f.Inbox, family.Item{
			Entry: family.Entry{Event: e.Event, At: e.At, Child: raised.Child}, ID: raised.ID, Device: d.Pen.Device, Count: e.Count,
		})
		d.Numbers[raised.ID] = e.ID
	}
	for _, r := range s.Runs {
		d.Runs = append(d.Runs, &device.Run{Run: r.Run, Account: r.Account, Game: r.Game, Child: l.id(r.Child), PID: r.PID, Started: r.Started})
	}
	return f, counters, d
}

func (old Family) convert(l Lineage) (f family.State, here device.Choices) {
	f = family.State{Zone: old.Zone, PIN: old.PIN, Recovery: old.Recovery, Names: old.Names, Files: old.Files, EveryChild: old.sharedGameRules()}
	here.Autostart = old.Autostart
	for _, c := range old.Children {
		f.Children = append(f.Children, family.Child{
			IDs: []family.ID{l.id(c.ID)}, Name: family.OneLine(c.Name), PIN: c.PIN, NoChat: c.NoChat, Apps: c.Apps,
			Rules: map[rules.Budget]rules.Rules{rules.Games: c.Rules},
		})
		here.Assign(l.id(c.ID), c.Account)
	}
	for _, game := range old.Games {
		portable, whole := game.Portable()
		if f.Games = append(f.Games, portable); !whole {
			here.Programs = append(here.Programs, game)
		}
	}
	for _, ignored := range old.Ignored {
		if strings.HasPrefix(ignored, "/") || strings.Contains(ignored, `\`) {
			here.Ignored = append(here.Ignored, ignored)
		} else if !slices.Contains(f.Ignored, ignored) {
			f.Ignored = append(f.Ignored, ignored)
		}
	}
	return f, here
}

// sharedGameRules returns the rules that all the children have, which were then meant for every child.
func (old Family) sharedGameRules() map[string]rules.GameRule {
	shared := map[string]rules.GameRule{}
	for _, child := range old.Children {
		for id, rule := range child.Rules.Games {
			if !slices.ContainsFunc(old.Children, func(o Child) bool { return o.Rules.Games[id] != rule }) {
				shared[id] = rule
			}
		}
	}
	return shared
}

// Convert makes records of a history. A child who was removed is known only by
// their days, and is added to the family as a former one, with no name.
func (h History) Convert(l Lineage, f *family.State, pen *family.Pen) (r family.Records) {
	for _, d := range h.Days {
		use := l.use(d)
		if r.Uses = append(r.Uses, use); f.Child(use.Child) == nil {
			f.Children = append(slices.Clip(f.Children), family.Child{IDs: []family.ID{use.Child}, Former: true})
		}
	}
	for _, s := range h.Spans {
		s.Child, s.Device = l.id(string(s.Child)), family.ID(l)
		r.Spans = append(r.Spans, s)
	}
	for _, e := range h.Entries {
		r.Facts = append(r.Facts, l.fact(e))
	}
	pen.Observe(r.Facts...)
	return r
}
