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
	"agentforge/mcpx/contract"
)

// A page is one of the parent's screens. The zero page is "today".
type page struct {
	Page  string `json:"page"`
	Child string `json:"child"`
	Game  string `json:"game"`
}

// parent shows a page. Each has the card file parent_NAME.
func (c *call) parent(p page) (reply, error) {
	children, err := c.oneOrAll(p.Child)
	if err != nil {
		return reply{}, err
	}
	child := children[0]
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
		data, err = c.gamePage(p)
		tab = "games"
	case "add":
		data, err = c.addPage()
		tab = "games"
	case "family", "new_child":
		data, tab = c.familyPage(), "family"
	case "child":
		data, tab = c.childPage(child), "family"
	case "finish":
		data = c.finishPage()
	case "protection":
		data = vars{"checks": c.protection(), "service": c.config.Service, "model": c.chat != "", "leaves": c.leaves()}
	default:
		err = refuse("There is no page called “${name}”.", vars{"name": name})
	}
	if err != nil {
		return reply{}, err
	}
	if name != "finish" && name != "new_child" && c.caller != contract.Command {
		c.seat(c.from.account).settingUp = false
	}
	maps.Copy(data, c.frame(tab, child))
	return c.show("parent_"+name, data)
}

// frame is the data for the tabs above every page, and for its choice of child.
func (c *call) frame(tab string, child *ledger.Child) vars {
	children := c.state.Family.Children
	return vars{"tab": vars{tab: "positive"}, "child": child.ID, "name": child.Name, "siblings": tabsOf(children, child), "several": len(children) > 1}
}

func tabsOf(children []*ledger.Child, open *ledger.Child) (tabs []vars) {
	for _, child := range children {
		tabs = append(tabs, vars{"id": child.ID, "name": child.Name, "style": tabStyle(child == open)})
	}
	return tabs
}

// inboxShown keeps the children's figures within reach of a full inbox.
const inboxShown = 6

func (c *call) todayPage() vars {
	var children []vars
	today := rules.DateOf(c.now())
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
		children = append(children, vars{
			"child": child.ID, "name": child.Name, "standing": c.standing(v), "playing": c.list(c.playing(child)), "played": played,
			"used": c.length(tally.Used), "week": week, "spent": seconds(tally.Used), "whole": max(1, seconds(tally.Used+min(v.Total, minutes(rules.DayMinutes)))),
		})
	}
	inbox := c.inbox()
	weak := slices.ContainsFunc(c.protection(), func(k check) bool { return k.Weak })
	return vars{"children": children, "inbox": inbox[:min(len(inbox), inboxShown)], "more": max(0, len(inbox)-inboxShown),
		"holds": c.holds(), "weak": weak, "sharing": len(c.childrenOn(c.from.account)) > 0}
}

func (c *call) timePage(child *ledger.Child) vars {
	var special []vars
	today := rules.DateOf(c.now())
	for _, e := range child.Rules.Exceptions {
		if e.To >= today {
			special = append(special, vars{"what": c.exception(e), "note": e.Note, "date": max(e.From, today), "grounded": e.Grounded, "kind": kindOf(e)})
		}
	}
	return vars{"special": special, "today": today}
}

func (c *call) rulesPage(child *ledger.Child) vars {
	r := child.Rules
	shown := form{
		"weekly_minutes": textOf(r.Weekly), "bedtime": textOf(r.Bedtime), "weekend_bedtime": textOf(r.WeekendBedtime), "wake": r.Wake.String(),
		"hours": typedHours(r.Hours), "weekend_hours": typedHours(r.WeekendHours), "break_after_minutes": "", "break_minutes": "",
		"grace_seconds": textOf(&r.GraceSeconds), "close_seconds": textOf(&r.CloseSeconds), "quiz_level": textOf(&r.QuizLevel), "quiz_minutes": textOf(&r.QuizMinutes),
	}
	if r.BreakAfter > 0 {
		shown["break_after_minutes"], shown["break_minutes"] = textOf(&r.BreakAfter), textOf(&r.BreakFor)
	}
	var days []vars
	for i, id := range dayArguments() {
		shown[id] = textOf(r.Daily[i])
		days = append(days, vars{"id": id, "day": c.weekday(i), "minutes": shown[id]})
	}
	return vars{"summary": c.describeRules(r), "rules": r, "shown": shown, "early": days[:4], "late": days[4:]}
}

func textOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// typedHours writes hours as a field sends them.
func typedHours(h rules.Hours) string { return strings.ReplaceAll(h.String(), "–", "-") }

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
	for _, game := range c.everyGame() {
		if c.ignores(game) {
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

func tabStyle(open bool) string {
	if open {
		return "positive"
	}
	return "default"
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
	return vars{"children": children, "accounts": c.accountChoices(), "account": c.from.account, "back": c.childrenPage().Page,
		"shown": form{"time_zone": family.Zone, "autostart": fmt.Sprint(family.Autostart != nil && *family.Autostart)}}
}

func (c *call) childPage(child *ledger.Child) vars {
	shown := form{"name": child.Name, "account": child.Account, "chat": fmt.Sprint(!child.NoChat)}
	choices, ticked := c.appChoices(child)
	if choices != nil {
		shown["apps"] = strings.Join(ticked, ",")
	}
	return vars{"accounts": c.accountChoices(), "apps": choices, "shown": shown, "hasPIN": !child.PIN.IsZero()}
}

func (c *call) accountChoices() (choices []vars) {
	for _, account := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(service.Accounts(), c.accounts(), []string{c.from.account})))) {
		choices = append(choices, vars{"id": account, "title": service.AccountName(account)})
	}
	return choices
}
