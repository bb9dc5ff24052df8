package guard

import (
	"cmp"
	"maps"
	"slices"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/mcpx/contract"
)

func (c *call) previewRestore(args pathArgs) (contract.Preview, error) {
	b, err := c.readBackup(args.Path)
	if err != nil {
		return contract.Preview{}, err
	}
	return contract.Preview{Summary: c.describeRestore(b), Confirm: true}, nil
}

// restore adds to what is there. Children are matched by name, and of two
// records of one day the one with more play wins, so it never refunds time.
func (c *call) restore(args pathArgs) (reply, error) {
	b, err := c.readBackup(args.Path)
	if err != nil {
		return reply{}, err
	}
	have, err := c.history(allTime(), c.everyone())
	if err != nil {
		return reply{}, err
	}
	ids := map[string]string{"": ""}
	match := func(id, name string) {
		if same := named(c.everyone(), name); same != nil {
			ids[id] = same.ID
		} else {
			ids[id] = c.newChildID()
		}
	}
	for _, saved := range b.Children {
		match(saved.ID, saved.Name)
	}
	for _, former := range b.Former {
		match(former.ID, former.Name)
	}
	missing := b.History.MissingFrom(have, ids, c.nextID)
	if err := c.store.Import(c.ctx, missing); err != nil {
		return reply{}, refuse("The backup could not be stored (${why}). Nothing was changed.", vars{"why": err.Error()})
	}
	summary := c.describeRestore(b)
	c.commit(change{summary: summary, apply: func() { c.adopt(b, ids, missing.Days) }})
	r, err := c.parent(page{})
	r.Message = c.done(summary)
	return r, err
}

// restored returns the rules that a backup gives a child. A holiday, a grounding
// or a stop is about certain days and not a standing rule, so those that are set stay.
func restored(saved, now rules.Rules) rules.Rules {
	r := saved.Clone()
	r.Exceptions, r.StoppedUntil = slices.Clone(now.Exceptions), now.StoppedUntil
	for _, e := range saved.Exceptions {
		if !slices.ContainsFunc(r.Exceptions, e.Clashes) {
			r.Exceptions = append(r.Exceptions, e)
		}
	}
	return r
}

func (c *call) adopt(b backup, ids map[string]string, days []ledger.Day) {
	f := &c.state.Family
	names := map[string]string{}
	maps.Copy(names, b.Names)
	maps.Copy(names, f.Names)
	f.Games, f.Names, f.Ignored = games.Merge(f.Games, b.Games), names, c.ignoredAfter(b)
	var adopted []*ledger.Child
	for _, saved := range b.Children {
		child := named(f.Children, saved.Name)
		if child == nil {
			child = &ledger.Child{ID: ids[saved.ID], Name: oneLine(saved.Name), Account: saved.Account}
			if !slices.Contains(service.Accounts(), saved.Account) { // a backup from another computer
				child.Account = c.from.account
			}
			c.welcome(child)
		}
		child.Rules, child.NoChat, child.Apps = restored(saved.Rules, child.Rules), saved.NoChat, saved.Apps
		adopted = append(adopted, child)
	}
	for _, former := range b.Former {
		if withID(c.everyone(), ids[former.ID]) == nil {
			f.Former = append(f.Former, &ledger.Child{ID: ids[former.ID], Name: oneLine(former.Name)})
		}
	}
	for _, d := range days {
		if d.Date >= rules.DateOf(c.now()).Add(-daysKept) {
			withID(c.everyone(), d.Child).Usage.Edit(d.Date, func(t *rules.Tally) { *t = d.Tally })
		}
	}
	if f.EveryChild = b.EveryChild; b.EveryChild == nil {
		f.EveryChild = sharedGameRules(adopted)
	}
	c.setZone(b.Zone)
	c.rewind()
	c.library.installed = c.findInstalled(c.accounts())
	c.relist()
}

// ignoredAfter is what is not a game once a backup is restored. The backup has
// no say on a game that the parent added, and dropped, after it was made.
func (g *Guard) ignoredAfter(b backup) []string {
	ignored := slices.Clone(b.Ignored)
	for _, game := range g.state.Family.Games {
		if g.ignores(game) && b.Names[game.ID] == "" {
			ignored = slices.Concat(ignored, []string{game.ID}, game.Paths)
		}
	}
	return ignored
}

// describeRestore lists all that a backup would change.
func (c *call) describeRestore(b backup) string {
	all := []string{c.say("The rules, games and history of ${when} come back. The PINs, later history, and any holiday, grounding or stop that is set stay.", vars{"when": c.stamp(b.Made)})}
	for _, saved := range b.Children {
		all = append(all, c.describeRestoredChild(b, saved))
	}
	ignored := c.ignoredAfter(b)
	for _, game := range games.Merge(c.everyGame(), b.Games) {
		_, counted := c.game(game.ID)
		switch v := (vars{"game": game.Name}); {
		case counted && slices.Contains(ignored, game.ID):
			all = append(all, c.say("${game} is not a game: it is no longer counted or closed.", v))
		case !counted && !slices.Contains(ignored, game.ID):
			all = append(all, c.say("${game} is a game again.", v))
		}
	}
	if zone := c.state.Family.Zone; b.Zone != zone {
		all = append(all, c.say("The time zone changes from ${old} to ${zone}.", vars{"old": zone, "zone": b.Zone}))
	}
	return lines(all...)
}

func (c *call) describeRestoredChild(b backup, saved savedChild) string {
	child := named(c.state.Family.Children, saved.Name)
	isNew := child == nil
	if isNew {
		child = &ledger.Child{Name: oneLine(saved.Name), Rules: rules.Default()}
		child.Rules.Weekly = nil
	}
	r := restored(saved.Rules, child.Rules)
	gone, come := c.differences(child.Rules, r)
	differ := func(before, after string) {
		if before != after {
			gone, come = append(gone, before), append(come, after)
		}
	}
	ruled := map[string]rules.GameRule{}
	maps.Copy(ruled, child.Rules.Games)
	maps.Copy(ruled, r.Games)
	for _, id := range slices.Sorted(maps.Keys(ruled)) {
		name := cmp.Or(b.Names[id], c.gameName(id))
		differ(c.gameSentence(name, child.Rules.Games[id]), c.gameSentence(name, r.Games[id]))
	}
	differ(c.describeChat(child.NoChat), c.describeChat(saved.NoChat))
	differ(c.describeApps(child.Name, child.Apps), c.describeApps(child.Name, saved.Apps))
	var special []string
	for _, e := range r.Exceptions[len(child.Rules.Exceptions):] {
		if e.To >= rules.DateOf(c.now()) {
			special = append(special, c.exception(e))
		}
	}
	v := vars{"name": child.Name, "rules": c.sentences(special...)}
	switch {
	case isNew:
		v["rules"] = c.sentences(slices.Concat(come, special)...)
		return c.say("${name}: joins the family. ${rules}", v)
	case len(special) > 0:
		return lines(c.replacing(child.Name, gone, come), c.say("New for ${name}: ${rules}", v))
	}
	return cmp.Or(c.replacing(child.Name, gone, come), c.say("${name}'s rules stay as they are.", v))
}

func (w voice) describeChat(forbidden bool) string {
	if forbidden {
		return w.say("No chat with the AI.", nil)
	}
	return w.say("May chat with the AI.", nil)
}
