package guard

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

type gameRuleArgs struct {
	Child, Game, Rule string
	Minutes           *int
	// wary is for a button that does not show each child's rule, and so asks before it lifts a ban.
	wary bool
}

func (c *call) setGameRule(args gameRuleArgs) (change, error) {
	game, err := c.findGame(args.Game)
	children, whoErr := c.oneOrAll(args.Child)
	if err := cmp.Or(err, whoErr); err != nil {
		return change{}, err
	}
	family, everyone := &c.state.Family, meansEveryChild(args.Child)
	var before, after []rules.GameRule
	var each, lifted []string
	for _, child := range children {
		old := child.Rules.Games[game.ID]
		rule, err := c.editGameRule(old, args)
		if err != nil {
			return change{}, err
		}
		before, after = append(before, old), append(after, rule)
		each = append(each, c.gameRuleFor(game.Name, child.Name, rule))
		if old.Banned && !rule.Banned {
			lifted = append(lifted, child.Name)
		}
	}
	ch := change{summary: c.sentences(each...), then: page{Page: "games"}}
	later := family.EveryChild[game.ID]
	if everyone && alike(after) {
		later = after[0]
		if len(children) > 1 {
			ch.summary = c.gameRuleFor(game.Name, c.say("every child", nil), later)
		}
	} else if rule, err := c.editGameRule(later, args); everyone && err == nil {
		later = rule
	}
	if len(lifted) > 0 && (args.wary || c.form != nil && !alike(before)) {
		ch.warning = c.sentences(ch.summary, c.say("That lifts the ban for ${names}.", vars{"names": c.list(lifted)}))
	}
	ch.apply = func() {
		c.introduce(game, false)
		family.EveryChild = withGameRule(family.EveryChild, game.ID, later)
		for i, child := range children {
			child.Rules.Games = withGameRule(child.Rules.Games, game.ID, after[i])
		}
	}
	return ch, nil
}

// editGameRule gives the rule that a call asks for. A form keeps of the old one what was not touched.
func (c *call) editGameRule(old rules.GameRule, args gameRuleArgs) (rules.GameRule, error) {
	choice, limit := args.Rule, 0
	if c.form != nil {
		choice, limit = cmp.Or(choice, choiceOf(old)), old.Daily
	}
	if args.Minutes != nil {
		limit = *args.Minutes
	}
	if choice == "limited" || limit != 0 {
		if err := checkMinutes(limit); err != nil {
			return old, err
		}
	}
	switch choice {
	case "counted", "limited":
		return rules.GameRule{Daily: limit}, nil
	case "free":
		return rules.GameRule{Free: true, Daily: limit}, nil
	case "banned":
		// Among children whose rules differ, a limit is for those who may play.
		if args.Minutes != nil && limit != 0 && cmp.Or(args.Rule, c.form["rule"]) == choice {
			return old, refuse("A game that is not allowed cannot have a limit of ${length} too. Allow it, or leave out the limit.", vars{"length": c.minutes(limit)})
		}
		return rules.GameRule{Banned: true}, nil
	}
	return old, refuse("“${name}” is not a rule for a game. Choose counted, limited, free or banned.", vars{"name": choice})
}

func (w voice) gameRuleFor(game, who string, rule rules.GameRule) string {
	return w.say("${game}, for ${name}: ${rule}.", vars{"game": game, "name": who, "rule": w.gameRule(rule)})
}

func withGameRule(all map[string]rules.GameRule, game string, rule rules.GameRule) map[string]rules.GameRule {
	edited := map[string]rules.GameRule{}
	maps.Copy(edited, all)
	if edited[game] = rule; rule == (rules.GameRule{}) {
		delete(edited, game)
	}
	return edited
}

// sharedGameRules returns the rules that all the children have.
func sharedGameRules(children []*ledger.Child) map[string]rules.GameRule {
	shared := map[string]rules.GameRule{}
	for _, child := range children {
		for id, rule := range child.Rules.Games {
			if !slices.ContainsFunc(children, func(o *ledger.Child) bool { return o.Rules.Games[id] != rule }) {
				shared[id] = rule
			}
		}
	}
	return shared
}

func choiceOf(rule rules.GameRule) string {
	switch {
	case rule.Banned:
		return "banned"
	case rule.Free:
		return "free"
	}
	return "counted"
}

func alike[T comparable](values []T) bool { return len(slices.Compact(slices.Clone(values))) == 1 }

// gamePage shows one child's rule for a game, or with no child what all of them have in common.
func (c *call) gamePage(p page) (vars, error) {
	game, err := c.findGame(p.Game)
	children, whoErr := c.oneOrAll(p.Child)
	if err := cmp.Or(err, whoErr); err != nil {
		return nil, err
	}
	var choices []string
	var limits []int
	for _, child := range children {
		rule := child.Rules.Games[game.ID]
		choices, limits = append(choices, choiceOf(rule)), append(limits, rule.Daily)
	}
	shown := form{"rule": "", "minutes": ""}
	if alike(choices) {
		shown["rule"] = choices[0]
	}
	if alike(limits) && limits[0] > 0 {
		shown["minutes"] = strconv.Itoa(limits[0])
	}
	all := &ledger.Child{ID: everyChild, Name: c.say("Every child", nil)}
	who := all
	if !meansEveryChild(p.Child) {
		who = children[0]
	}
	return vars{
		"game": game.ID, "title": game.Name, "now": c.gameRules(game.ID), "shown": shown, "who": who.ID,
		"tabs": tabsOf(slices.Concat([]*ledger.Child{all}, c.state.Family.Children), who), "differ": !alike(choices) || !alike(limits), "oneLimit": alike(limits),
	}, nil
}
