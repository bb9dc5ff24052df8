package first

import (
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
)

// BackupFormat marks a backup of this format.
const BackupFormat = "agentforge-game-time/1"

// A Backup is the rules, the games and the history.
type Backup struct {
	Family
	Made    time.Time `json:"made"`
	History History   `json:"history"`
}

// Sound is false for children whom no guard could have written.
func (b Backup) Sound() bool {
	ids, names := map[string]bool{"": true}, map[string]bool{}
	for _, child := range b.Children {
		name := strings.ToLower(family.OneLine(child.Name))
		if ids[child.ID] || names[name] || name == "" {
			return false
		}
		ids[child.ID], names[name] = true, true
	}
	return !slices.ContainsFunc(b.History.Days, func(d Day) bool {
		return (family.Records{Uses: []family.Use{Lineage("").use(d)}}).Check() != nil
	})
}

// Convert makes records of what a backup has and a family lacks. Such a backup
// does not say which computer counted what. So children are matched by name, and
// of two records of one day the one with more play holds.
func (b Backup) Convert(ours *family.State, have family.History) (family.Records, device.Choices) {
	pen := family.NewPen()
	l := Lineage(pen.Device)
	b.PIN, b.Recovery = pin.Hash{}, pin.Hash{}
	f, here := b.convert(l)
	known := map[string]family.ID{}
	for i, c := range b.Children {
		if f.Children[i].PIN = (pin.Hash{}); ours.Named(f.Children[i].Name) != nil {
			known[c.ID] = ours.Named(f.Children[i].Name).ID()
		}
	}
	missing := b.History.missingFrom(have, known)
	// A removed child has no name to be matched by, so their play would be added again by each restore.
	removed := func(child string) bool { return f.Child(l.id(child)) == nil }
	missing.Days = slices.DeleteFunc(missing.Days, func(d Day) bool { return removed(d.Child) })
	missing.Spans = slices.DeleteFunc(missing.Spans, func(s family.Span) bool { return removed(string(s.Child)) })

	r := missing.Convert(l, &f, &pen)
	r.Facts = append(r.Facts, pen.Write(b.Made, family.Quietly(family.State{}.Restate(f)...)...)...)
	return r, here
}

// missingFrom returns what h has more of than have. known maps h's children to have's.
func (h History) missingFrom(have family.History, known map[string]family.ID) (missing History) {
	type key struct {
		child family.ID
		what  string
		at    int64
	}
	days, seen := map[key]rules.Tally{}, map[key]bool{}
	for _, d := range have.Days {
		if d.Budget == rules.Games {
			days[key{d.Child, string(d.Date), 0}] = d.Tally
		}
	}
	for _, s := range have.Spans {
		seen[key{s.Child, s.Game, s.From.UnixMilli()}] = true
	}
	for _, e := range have.Entries {
		seen[key{"", string(e.Kind), e.At.UnixNano()}] = true
	}

	for _, d := range h.Days {
		if had, ok := days[key{known[d.Child], string(d.Date), 0}]; !ok || had.Used < d.Tally.Used {
			d.Tally = d.Tally.Minus(had).Max(rules.Tally{})
			d.Tally.ExtraSpent = min(d.Tally.ExtraSpent, d.Tally.Used)
			missing.Days = append(missing.Days, d)
		}
	}
	missing.Spans = slices.DeleteFunc(slices.Clone(h.Spans), func(s family.Span) bool {
		return seen[key{known[string(s.Child)], s.Game, s.From.UnixMilli()}]
	})
	missing.Entries = slices.DeleteFunc(slices.Clone(h.Entries), func(e Entry) bool { return seen[key{"", string(e.Kind), e.At.UnixNano()}] })
	return missing
}
