package guard

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

//go:embed print/week.html
var weekPage string

// printWeek saves a page that needs nothing else, and has the desktop open it in the browser.
func (c *call) printWeek(args struct {
	Path string
	Back int
}) (savedReply, error) {
	week, err := periodOf("week", rules.DateOf(c.now()), args.Back)
	if err != nil {
		return savedReply{}, err
	}
	h, err := c.history(week, c.everyone())
	if err != nil {
		return savedReply{}, err
	}
	var children []vars
	for _, child := range c.present(c.everyone(), h) {
		children = append(children, c.printedChild(child, week, h))
	}
	layout, err := template.New("week").Parse(weekPage)
	if err != nil {
		return savedReply{}, err
	}
	var page bytes.Buffer
	if err := layout.Execute(&page, vars{
		"language": cmp.Or(c.language, "en"), "title": c.say("Game time, ${week}", vars{"week": c.periodName(week)}),
		"print": c.say("Print", nil), "children": children, "groups": c.eventGroups(h.Entries),
	}); err != nil {
		return savedReply{}, err
	}
	saved, err := c.saveFile(args.Path, ".html", page.Bytes())
	if s := c.seat(c.from.account); err == nil && c.now().Sub(s.reportedAt) < time.Minute {
		s.open = saved.Path
	}
	return saved, err
}

func (c *call) printedChild(child *ledger.Child, week period, h ledger.History) vars {
	used, longest := map[rules.Date]time.Duration{}, time.Hour
	for _, d := range h.Days {
		longest = max(longest, d.Tally.Used) // one scale for all the children
		if d.Child == child.ID {
			used[d.Date] = d.Tally.Used
		}
	}
	var days, facts []vars
	for _, date := range week.dates() {
		days = append(days, vars{"name": c.shortWeekday(date), "length": c.length(used[date]), "percent": int(100 * used[date] / longest)})
	}
	sum := total(h.Days, func(d ledger.Day) bool { return d.Child == child.ID })
	for _, id := range mostPlayed(sum) {
		facts = append(facts, vars{"name": c.gameName(id), "value": c.length(sum.Games[id])})
	}
	for _, mark := range c.marks(sum) {
		facts = append(facts, vars{"name": mark["topic"], "value": c.say("${right} of ${asked} right", mark)})
	}
	figures := vars{"used": c.length(sum.Used), "granted": c.length(sum.Granted), "earned": c.length(sum.Earned)}
	return vars{
		"name": child.Name, "days": days, "facts": facts, "rules": c.describeRules(child.Rules),
		"figures": c.say("${used} counted · ${granted} given · ${earned} earned", figures),
	}
}
