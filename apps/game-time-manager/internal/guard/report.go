package guard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	trendWeeks  = 8
	eventsShown = 200 // of each group; the spreadsheet has them all
)

type reportArgs struct {
	Child  string `json:"child"`
	Period string `json:"period"`
	Back   int    `json:"back"`
}

type reportReply struct {
	reply
	From           rules.Date     `json:"from"`
	To             rules.Date     `json:"to"`
	UsedSeconds    int            `json:"used_seconds"`
	GrantedSeconds int            `json:"granted_seconds"`
	EarnedSeconds  int            `json:"earned_seconds"`
	Games          map[string]int `json:"game_seconds"` // by name
}

// report shows a parent any child or all of them, and a child only their own figures.
func (c *call) report(args reportArgs) (reportReply, error) {
	children, whoErr := c.subjects(args.Child)
	p, err := periodOf(args.Period, rules.DateOf(c.now()), args.Back)
	if err := cmp.Or(whoErr, err); err != nil {
		return reportReply{}, err
	}
	h, err := c.history(p, children)
	if err != nil {
		return reportReply{}, err
	}
	sum := total(h.Days, nil)
	data := c.reportFrame(p, args.Back, children)
	maps.Copy(data, c.charts(p, h, c.present(children, h)))
	data["used"], data["granted"], data["earned"] = c.length(sum.Used), c.length(sum.Granted), c.length(sum.Earned)
	data["marks"], data["groups"] = c.marks(sum), c.eventGroups(h.Entries)
	if p.kind == "week" {
		if data["trend"], err = c.trend(p, children); err != nil {
			return reportReply{}, err
		}
	}
	r := reportReply{From: p.first, To: p.last, Games: map[string]int{}}
	r.UsedSeconds, r.GrantedSeconds, r.EarnedSeconds = seconds(sum.Used), seconds(sum.Granted), seconds(sum.Earned)
	for id, length := range sum.Games {
		r.Games[c.gameName(id)] += seconds(length)
	}
	r.reply, err = c.show("report", data)
	r.text = c.summary(p, h, c.present(children, h))
	return r, err
}

func (c *call) subjects(name string) ([]*ledger.Child, error) {
	if c.isParent && name == "" {
		return c.everyone(), nil
	}
	child, err := c.whose(name)
	if former := cmp.Or(withID(c.state.Family.Former, name), named(c.state.Family.Former, name)); err != nil && former != nil {
		child, err = former, nil
	}
	if !c.isParent && (err != nil || child != c.player(c.from.account)) {
		if _, err := c.me(); err != nil {
			return nil, err
		}
		return nil, refuse("You can see only your own figures.", nil)
	}
	return []*ledger.Child{child}, err
}

// reportFrame is the data for the heading and for the buttons that lead to other reports.
func (c *call) reportFrame(p period, back int, children []*ledger.Child) vars {
	data, chosen, everyone := vars{}, &ledger.Child{}, "positive"
	if len(children) == 1 {
		chosen, everyone = children[0], "default"
	}
	if c.isParent {
		data = c.frame("reports", chosen)
		data["siblings"], data["several"] = tabsOf(c.everyone(), chosen), len(c.everyone()) > 1
	}
	if p.kind == "week" {
		data["weeksBack"] = back // the week to print
	}
	maps.Copy(data, vars{
		"parent": c.isParent, "who": chosen.ID, "everyone": everyone, "heading": c.periodName(p), "period": p.kind, "is": vars{p.kind: "positive"},
		"back": back, "earlier": back + 1, "later": max(0, back-1), "hasLater": back > 0,
	})
	return data
}

// summary is the report for a model.
func (c *call) summary(p period, h ledger.History, children []*ledger.Child) string {
	sentences := []string{c.periodName(p) + "."}
	for _, child := range children {
		sum := total(h.Days, func(d ledger.Day) bool { return d.Child == child.ID })
		parts := []string{child.Name + ": " + c.length(sum.Used) + " counted, " + c.length(sum.Granted) + " given, " + c.length(sum.Earned) + " earned"}
		for _, id := range mostPlayed(sum)[:min(len(sum.Games), gamesCharted)] {
			parts = append(parts, c.gameName(id)+" "+c.length(sum.Games[id]))
		}
		sentences = append(sentences, strings.Join(parts, "; ")+".")
	}
	return strings.Join(sentences, " ")
}

func (c *call) marks(sum rules.Tally) (rows []vars) {
	for _, topic := range slices.Sorted(maps.Keys(sum.Marks)) {
		s := sum.Marks[topic]
		rows = append(rows, vars{"topic": c.topic(topic), "right": s.Right, "asked": s.Asked})
	}
	return rows
}

// eventGroups lists what happened, latest first. A child sees only the first two groups.
func (c *call) eventGroups(entries []ledger.Entry) (groups []vars) {
	type group struct {
		title, icon string
		kinds       []ledger.Kind // none: whatever is left
	}
	all := []group{
		{c.say("Extra time", nil), "gift", []ledger.Kind{ledger.Granted, ledger.Asked, ledger.Declined}},
		{c.say("Refused or closed", nil), "hand", []ledger.Kind{ledger.Refused, ledger.Closed}},
		{c.say("Gaps and clock changes", nil), "clock", []ledger.Kind{
			ledger.Off, ledger.Asleep, ledger.Stopped, ledger.Cut, ledger.Late, ledger.Unprotected,
			ledger.ClockMoved, ledger.AppEnded, ledger.AppMissing, ledger.LockedPlay,
		}},
		{c.say("Everything else", nil), "list", nil},
	}
	if !c.isParent {
		all = all[:2]
	}
	rows := make([][]ledger.Entry, len(all))
	for _, e := range slices.Backward(entries) {
		if i := slices.IndexFunc(all, func(g group) bool { return g.kinds == nil || slices.Contains(g.kinds, e.Kind) }); i >= 0 {
			rows[i] = append(rows[i], e)
		}
	}
	for i, g := range all {
		var events []vars
		for _, e := range rows[i][:min(len(rows[i]), eventsShown)] {
			at := e.At.In(c.zone)
			events = append(events, vars{"when": c.date(rules.DateOf(at)) + " " + rules.ClockOf(at).String(), "what": c.tell(e)})
		}
		if events != nil {
			groups = append(groups, vars{"group": g.title, "icon": g.icon, "count": len(rows[i]), "events": events, "more": len(rows[i]) - len(events)})
		}
	}
	return groups
}
