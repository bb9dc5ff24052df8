package guard

import (
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

// closedShown is how long the child's card says which game was closed.
const closedShown = 10 * time.Minute

type homeArgs struct {
	Page string `json:"page"` // "ask" for the child's request form
}

// home shows whatever the person at the screen should see first.
func (c *call) home(args homeArgs) (reply, error) {
	// Only a window opens the app or refreshes a card.
	c.from.window = c.from.window || c.caller == contract.Host
	child := c.player(c.from.account)
	switch {
	case !c.ready():
		return c.setupCard()
	case c.isParent && c.seat(c.from.account).settingUp:
		return c.parent(page{Page: "finish"})
	case c.isParent:
		return c.parent(page{})
	case child == nil:
		return c.chooseCard()
	case args.Page == "ask":
		return c.show("ask", nil)
	}
	return c.childCard(child)
}

func (c *call) chooseCard() (reply, error) {
	var players []vars
	for _, child := range c.childrenOn(c.from.account) {
		standing := c.standing(rules.Decide(child.Rules, child.Usage, "", c.now()))
		players = append(players, vars{"id": child.ID, "name": child.Name, "standing": standing, "locked": !child.PIN.IsZero()})
	}
	return c.show("choose", vars{"players": players, "excuse": c.excuse(c.from.account, c.voice), "ending": c.ending(), "closed": c.lastClosed("")})
}

// ending describes the game on this account that is in its grace, if one is.
func (c *call) ending() vars {
	for _, r := range c.state.Runs {
		if r.Account == c.from.account && r.CloseAt.After(c.now()) {
			return vars{"game": c.gameName(r.Game), "seconds": seconds(r.CloseAt.Sub(c.now()))}
		}
	}
	return nil
}

// lastClosed says why a game was just closed, while that reason still holds.
func (c *call) lastClosed(child string) vars {
	closed := c.seat(c.from.account).closed
	if closed.child != child || c.now().Sub(closed.at) > closedShown || !c.verdict(c.from.account, closed.game).Blocked() {
		return nil
	}
	return vars{"game": c.gameName(closed.game), "reason": c.reason(closed.verdict), "rule": closed.verdict.Reason}
}

func (c *call) childCard(child *ledger.Child) (reply, error) {
	today, r := rules.DateOf(c.now()), child.Rules
	v, tally := rules.Decide(r, child.Usage, "", c.now()), child.Usage.Days[today]
	data := vars{
		"name": child.Name, "shared": len(c.childrenOn(child.Account)) > 1,
		"playing": c.list(c.playing(child)), "ending": c.ending(), "news": c.news(child),
		"excuse": c.excuse(child.Account, c.voice), "parentPlays": c.parentPlaysOn(child.Account),
		"used": c.length(tally.Used), "week": c.length(usedInWeek(child, today)), "next": c.nextStop(child, v),
		"games": c.childGames(child), "quizzes": r.QuizMinutes > 0,
	}
	closed := c.lastClosed(child.ID)
	switch {
	case c.excused(child.Account):
	case v.Blocked():
		blocked := vars{"cause": c.cause(v.Reason), "outlook": c.outlook(v), "icon": reasonIcon(v.Reason)}
		if closed != nil && closed["rule"] == v.Reason {
			blocked["game"], closed = closed["game"], nil
		}
		data["blocked"] = blocked
	case v.Total == rules.Forever:
		data["unlimited"] = true
	default:
		data["clock"] = vars{"seconds": seconds(v.Total), "total": seconds(v.Total + tally.Used), "running": c.spending(child), "color": timeColor(v.Total)}
	}
	data["closed"] = closed
	return c.show("child", data)
}

func reasonIcon(why rules.Reason) string {
	switch why {
	case rules.Bedtime:
		return "moon-star"
	case rules.Break:
		return "coffee"
	case rules.DaySpent, rules.WeekSpent:
		return "hourglass"
	case rules.OffHours:
		return "clock"
	default:
		return "hand"
	}
}

func timeColor(left time.Duration) string {
	switch {
	case left <= time.Minute:
		return "attention"
	case left <= 5*time.Minute:
		return "warning"
	}
	return "accent"
}

// nextStop is the third figure on the child's card: the most useful of what comes next.
func (c *call) nextStop(child *ledger.Child, v rules.Verdict) vars {
	r, today := child.Rules, rules.DateOf(c.now())
	switch bedtime := r.BedtimeOn(today); {
	case v.Reason == rules.Break && !v.Blocked() && c.spending(child):
		return vars{"icon": "coffee", "label": c.say("Break in", nil), "value": c.left(v.Left)}
	case bedtime != nil:
		return vars{"icon": "moon", "label": c.say("Bedtime", nil), "value": bedtime.String()}
	case r.Weekly != nil:
		return vars{"icon": "wallet", "label": c.say("Each week", nil), "value": c.minutes(*r.Weekly)}
	}
	return nil
}

// news tells the child what became of their request today.
func (c *call) news(child *ledger.Child) vars {
	answer := child.Answer
	length := vars{"length": c.length(answer.Length)}
	if request, ok := c.request(child); ok {
		return vars{"icon": "hand", "style": "emphasis", "text": c.say("You asked for ${length} more. Waiting for a parent.", vars{"length": c.length(request.Length)})}
	}
	switch {
	case c.now().Sub(answer.At).Abs() > time.Hour || rules.DateOf(answer.At) != rules.DateOf(c.now()):
		return nil
	case answer.Kind == ledger.Declined:
		return vars{"icon": "info", "style": "emphasis", "text": c.say("A parent said no to ${length} more this time.", length)}
	case child.Usage.Days[rules.DateOf(c.now())].Extra() == 0:
		return nil
	}
	return vars{"icon": "gift", "style": "good", "text": c.say("A parent gave you ${length} more today.", length)}
}

// childGames puts first the games that can have a Play button.
func (c *call) childGames(child *ledger.Child) (list []vars) {
	tally := child.Usage.Days[rules.DateOf(c.now())]
	startable := slices.DeleteFunc(c.familyGames(), func(g games.Game) bool { return !g.Startable() })
	for _, game := range slices.Concat(startable, slices.DeleteFunc(c.familyGames(), games.Game.Startable)) {
		rule := child.Rules.Games[game.ID]
		if rule.Banned {
			continue
		}
		var notes []string
		if played := tally.Games[game.ID]; played > 0 {
			notes = append(notes, c.say("${length} today", vars{"length": c.length(played)}))
		}
		if rule != (rules.GameRule{}) {
			notes = append(notes, c.gameRule(rule))
		}
		running := slices.ContainsFunc(c.state.Runs, func(r *ledger.Run) bool { return r.Account == child.Account && r.Game == game.ID })
		list = append(list, vars{
			"id": game.ID, "title": game.Name, "icon": gameIcon(game), "note": strings.Join(notes, " · "), "running": running,
			"byHand": !game.Startable() && notes == nil, "button": game.Startable() && !running, "allowed": !c.verdict(child.Account, game.ID).Blocked(),
		})
	}
	return list
}
