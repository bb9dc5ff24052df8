package wording

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

// Merge lists all that would be different once records have been merged in. apps names the other apps by id.
func (v Voice) Merge(after *household.Snapshot, apps map[string]string) string {
	var all []string
	for _, child := range after.Children {
		all = append(all, v.mergedChild(New(v.Language, after), child, apps))
	}
	for _, child := range v.Children {
		if after.Child(child.ID) == nil {
			all = append(all, v.Change([]family.Draft{{Child: child.ID, Body: family.Left{}}}))
		}
	}
	for _, game := range after.EveryGame() {
		switch _, counted := v.Library.Game(game.ID); {
		case counted && after.Ignores(game):
			all = append(all, v.Say("${game} is not a game: it is no longer counted or closed.", "game", game.Name))
		case !counted && !after.Ignores(game):
			all = append(all, v.Say("${game} is a game again.", "game", game.Name))
		}
	}
	for _, d := range v.Family.Restate(after.Family) {
		switch d.Body.(type) {
		case family.ChoreSet, family.ChoreDropped:
			all = append(all, New(v.Language, after).Change([]family.Draft{d}))
		}
	}
	if old, zone := v.Family.Zone, after.Family.Zone; old != zone {
		all = append(all, v.Say("The time zone changes from ${old} to ${zone}.", "old", old, "zone", zone))
	}
	return Lines(all...)
}

func (v Voice) mergedChild(after Voice, then *household.Child, apps map[string]string) string {
	now := v.Child(then.ID)
	for _, id := range after.Family.Child(then.ID).IDs {
		now = cmp.Or(now, v.Child(id))
	}
	isNew := now == nil
	if isNew {
		now = &household.Child{Name: then.Name, Allowance: household.Allowance{Rules: rules.Default()}}
		now.Rules.Weekly = nil
	}
	gone, come := v.Differences(now.Rules, then.Rules)
	differ := func(before, after string) {
		if before != after {
			gone, come = append(gone, before), append(come, after)
		}
	}
	ruled := slices.AppendSeq(slices.Collect(maps.Keys(now.Rules.Games)), maps.Keys(then.Rules.Games))
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ruled))) {
		differ(v.GameSentence(after.GameName(id), now.Rules.Games[id]), v.GameSentence(after.GameName(id), then.Rules.Games[id]))
	}
	differ(v.Chat(now.NoChat), v.Chat(then.NoChat))
	differ(v.Apps(then.Name, now.Apps, apps), v.Apps(then.Name, then.Apps, apps))
	current := func(r rules.Rules, besides rules.Rules) (said []string) {
		for _, e := range r.Exceptions {
			if e.To >= v.Today() && !slices.Contains(besides.Exceptions, e) {
				said = append(said, v.Exception(e))
			}
		}
		return said
	}
	if isNew {
		return v.Say("${name}: joins the family. ${rules}", "name", then.Name, "rules", v.Sentences(slices.Concat(come, current(then.Rules, now.Rules))...))
	}
	said := []string{v.Replacing(then.Name, gone, come)}
	if added := current(then.Rules, now.Rules); added != nil {
		said = append(said, v.Say("New for ${name}: ${rules}", "name", then.Name, "rules", v.Sentences(added...)))
	}
	if removed := current(now.Rules, then.Rules); removed != nil {
		said = append(said, v.Say("Removed for ${name}: ${rules}", "name", then.Name, "rules", v.Sentences(removed...)))
	}
	return Lines(cmp.Or(Lines(said...), v.Say("${name}'s rules stay as they are.", "name", then.Name)), v.mergedTime(now, then))
}

// mergedTime says what a merge does to a child's time in hand, since records can be edited to give some.
func (v Voice) mergedTime(now, then *household.Child) string {
	var more, less time.Duration
	for date, tally := range then.Usage.Days {
		if date >= v.Today() {
			more += max(0, tally.Granted+tally.Earned-now.Usage.Days[date].Granted-now.Usage.Days[date].Earned)
		}
	}
	for date, tally := range now.Usage.Days {
		if date >= v.Today().Monday() {
			less += max(0, tally.Budgeted()-then.Usage.Days[date].Budgeted())
		}
	}
	if more+less == 0 {
		return ""
	}
	return v.Say("${name} gets ${length} more to play.", "name", then.Name, "length", v.Length(more+less))
}
