package guard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

// A page is one of the parent's screens. The zero page is "today".
type page struct {
	Page  string `json:"page"`
	Child string `json:"child"`
	Game  string `json:"game"`
}

// parent shows a page. Each has the card file parent_NAME.
func (c *call) parent(p page) (reply, error) {
	child, err := c.whose(cmp.Or(p.Child, c.state.Family.Children[0].ID))
	if err != nil {
		return reply{}, err
	}
	name := cmp.Or(p.Page, "today")
	var data vars
	tab := name
	switch name {
	case "today":
		data = c.todayPage()
	case "time", "special":
		data, tab = c.timePage(child), "today"
	case "rules":
		data = c.rulesPage(child)
	case "games":
		data = c.gamesPage()
	case "game":
		data, err = c.gamePage(p.Game)
		tab = "games"
	case "add":
		data, err = c.addPage()
		tab = "games"
	case "family", "new_child":
		data, tab = c.familyPage(), "family"
	case "child":
		data, tab = vars{"accounts": c.accountChoices(), "account": child.Account, "chat": fmt.Sprint(!child.NoChat), "apps": c.appChoices(child)}, "family"
	case "protection":
		data = vars{"checks": c.protection(), "service": c.config.Service, "model": c.chat != "", "leaves": c.leaves()}
	default:
		err = refuse("There is no page called “${name}”.", vars{"name": name})
	}
	if err != nil {
		return reply{}, err
	}
	maps.Copy(data, c.frame(tab, child))
	return c.show("parent_"+name, data)
}

// frame is the data for the tabs above every page, and for its choice of child.
func (c *call) frame(tab string, child *ledger.Child) vars {
	var siblings []vars
	for _, o := range c.state.Family.Children {
		siblings = append(siblings, vars{"id": o.ID, "name": o.Name, "style": map[bool]string{true: "positive", false: "default"}[o == child]})
	}
	return vars{"tab": vars{tab: "positive"}, "child": child.ID, "name": child.Name, "siblings": siblings, "several": len(siblings) > 1}
}

// inboxShown keeps the children's figures within reach of a full inbox.
const inboxShown = 6

func (c *call) todayPage() vars {
	var children []vars
	today, held := rules.DateOf(c.now()), c.excuse(c.from.account, c.voice)
	for _, child := range c.state.Family.Children {
		v, tally := rules.Decide(child.Rules, child.Usage, "", c.now()), child.Usage.Days[today]
		var played []vars
		for _, id := range slices.SortedFunc(maps.Keys(tally.Games), func(a, b string) int { return cmp.Or(cmp.Compare(tally.Games[b], tally.Games[a]), cmp.Compare(a, b)) }) {
			played = append(played, vars{"game": c.gameName(id), "length": c.length(tally.Games[id])})
		}
		week := c.length(usedInWeek(child, today))
		if child.Rules.Weekly != nil {
			week = c.say("${used} of ${limit}", vars{"used": week, "limit": c.minutes(*child.Rules.Weekly)})
		}
		if v.Reason == rules.Stopped {
			held = cmp.Or(held, c.say("${name} cannot play until ${when}", vars{"name": child.Name, "when": c.when(v.Until)}))
		}
		children = append(children, vars{
			"child": child.ID, "name": child.Name, "standing": c.standing(v), "playing": c.list(c.playing(child)), "played": played,
			"used": c.length(tally.Used), "week": week, "spent": seconds(tally.Used), "whole": max(1, seconds(tally.Used+min(v.Total, minutes(rules.DayMinutes)))),
		})
	}
	inbox := c.inbox()
	weak := slices.ContainsFunc(c.protection(), func(k check) bool { return k.Weak })
	return vars{"children": children, "inbox": inbox[:min(len(inbox), inboxShown)], "more": max(0, len(inbox)-inboxShown),
		"held": held, "weak": weak, "sharing": len(c.childrenOn(c.from.account)) > 0}
}

func (c *call) timePage(child *ledger.Child) vars {
	var special []vars
	today := rules.DateOf(c.now())
	for _, e := range child.Rules.Exceptions {
		if e.To >= today {
			special = append(special, vars{"what": c.exception(e), "note": e.Note, "date": max(e.From, today), "grounded": e.Grounded})
		}
	}
	return vars{"special": special, "today": today}
}

func (c *call) rulesPage(child *ledger.Child) vars {
	r := child.Rules
	var days []vars
	for i, id := range []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"} {
		days = append(days, vars{"id": id + "_minutes", "day": c.weekday(i), "minutes": r.Daily[i]})
	}
	data := vars{"summary": c.describeRules(r), "rules": r, "early": days[:4], "late": days[4:], "level": fmt.Sprint(r.QuizLevel),
		"hours": r.Hours.String(), "weekendHours": r.WeekendHours.String(), "wake": r.Wake.String()}
	for name, at := range map[string]*rules.Clock{"bedtime": r.Bedtime, "weekendBedtime": r.WeekendBedtime} {
		if at != nil {
			data[name] = (*at % rules.Midnight).String()
		}
	}
	return data
}

// gameRules words how each child may play a game.
func (c *call) gameRules(id string) string {
	var parts, all []string
	for _, child := range c.state.Family.Children {
		rule := c.gameRule(child.Rules.Games[id])
		all, parts = append(all, rule), append(parts, c.say("${name}: ${standing}", vars{"name": child.Name, "standing": rule}))
	}
	if len(slices.Compact(all)) == 1 {
		return all[0]
	}
	return strings.Join(parts, " · ")
}

func (c *call) gamesPage() vars {
	var list, ignored []vars
	for _, game := range c.familyGames() {
		list = append(list, vars{"id": game.ID, "title": game.Name, "icon": gameIcon(game), "note": c.source(game) + " · " + c.gameRules(game.ID)})
	}
	for _, game := range c.library.found() {
		if slices.Contains(c.state.Family.Ignored, game.ID) {
			ignored = append(ignored, vars{"id": game.ID, "title": game.Name})
		}
	}
	var known []vars
	for _, game := range c.library.all {
		if c.state.Family.Names[game.ID] == "" {
			known = append(known, vars{"id": game.ID, "title": game.Name})
		}
	}
	return vars{"games": list, "ignored": ignored, "known": known, "catalogue": len(c.library.catalogue)}
}

func (c *call) gamePage(name string) (vars, error) {
	game, err := c.findGame(name)
	rule, choice := c.state.Family.Children[0].Rules.Games[game.ID], "counted"
	switch {
	case rule.Banned:
		choice = "banned"
	case rule.Free:
		choice = "free"
	case rule.Daily > 0:
		choice = "limited"
	}
	return vars{"game": game.ID, "title": game.Name, "now": c.gameRules(game.ID), "rule": choice, "minutes": cmp.Or(rule.Daily, 30)}, err
}

func (c *call) addPage() (vars, error) {
	now, err := c.running(none{})
	var running []vars
	for _, p := range now.Programs[:min(len(now.Programs), 40)] {
		running = append(running, vars{"title": p.Name, "path": p.Path})
	}
	return vars{"running": running}, err
}

func (c *call) familyPage() vars {
	var children []vars
	for _, child := range c.state.Family.Children {
		children = append(children, vars{"child": child.ID, "name": child.Name, "account": service.AccountName(child.Account)})
	}
	family := c.state.Family
	return vars{"children": children, "accounts": c.accountChoices(), "account": c.from.account, "zone": family.Zone,
		"autostart": fmt.Sprint(family.Autostart != nil && *family.Autostart)}
}

func (c *call) accountChoices() (choices []vars) {
	for _, account := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(service.Accounts(), c.accounts(), []string{c.from.account})))) {
		choices = append(choices, vars{"id": account, "title": service.AccountName(account)})
	}
	return choices
}
