package guard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/mcpx/contract"
)

// nobody is the person at a shared account until a child is chosen. It keeps
// what the parent said before set-up off that screen.
const nobody = "nobody"

// identify tells every app on an account who is there, and what they may use.
func (g *Guard) identify(account string, status *contract.Status) {
	children := g.childrenOn(account)
	if child := g.player(account); child != nil {
		status.Person, status.PersonName, status.NoChat, status.Apps = child.ID, child.Name, child.NoChat, child.Apps
	} else if len(children) > 0 {
		status.Person, status.NoChat, status.Apps = nobody, true, sharedApps(children)
	}
	status.Exempt = len(children) == 0
}

// sharedApps returns the apps that all the children may use, or nil for every app.
func sharedApps(children []*ledger.Child) (shared []string) {
	for _, child := range children {
		if shared == nil {
			shared = slices.Clone(child.Apps)
		} else if child.Apps != nil {
			shared = slices.DeleteFunc(shared, func(id string) bool { return !slices.Contains(child.Apps, id) })
		}
	}
	return shared
}

func (c *call) setApps(args struct{ Child, Apps string }) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	ids := []string{}
	for id := range strings.SplitSeq(args.Apps, ",") {
		if id = strings.TrimSpace(id); id == "" {
			continue
		} else if id != "*" && c.apps != nil && c.apps[id] == "" {
			return change{}, refuse("There is no other app called “${name}”. The apps are ${names}.", vars{"name": id, "names": c.list(slices.Sorted(maps.Keys(c.apps)))})
		}
		ids = append(ids, id)
	}
	if slices.Contains(ids, "*") {
		ids = nil
	}
	return change{summary: c.describeApps(child.Name, ids), apply: func() { child.Apps = ids }, then: page{Page: "child", Child: child.ID}}, nil
}

// tickApps takes a form's ticks. All of them mean every app, and an app that
// is not installed just now, and so has no box, keeps its place in the list.
func (c *call) tickApps(name, ticked string) (change, error) {
	child, err := c.whose(name)
	if err != nil {
		return change{}, err
	}
	ids := slices.DeleteFunc(strings.Split(ticked, ","), func(id string) bool { return c.apps[id] == "" })
	if len(ids) == len(c.apps) {
		ids = nil
	} else {
		ids = append(ids, slices.DeleteFunc(slices.Clone(child.Apps), func(id string) bool { return c.apps[id] != "" })...)
	}
	return change{summary: c.describeApps(child.Name, ids), apply: func() { child.Apps = ids }}, nil
}

func (c *call) describeApps(name string, ids []string) string {
	var titles []string
	for _, id := range ids {
		titles = append(titles, cmp.Or(c.apps[id], id))
	}
	switch v := (vars{"name": name, "apps": c.list(titles)}); {
	case ids == nil:
		return c.say("${name} may use every app, and any that is installed later.", v)
	case len(ids) == 0:
		return c.say("${name} needs the PIN for every other app.", v)
	default:
		return c.say("${name} may use ${apps}. Any other app needs the PIN.", v)
	}
}

// appChoices is a child's list of apps, which is empty under a host that has none.
func (c *call) appChoices(child *ledger.Child) (choices []vars, ticked []string) {
	for _, id := range slices.Sorted(maps.Keys(c.apps)) {
		choices = append(choices, vars{"id": id, "title": c.apps[id]})
		if child.Apps == nil || slices.Contains(child.Apps, id) {
			ticked = append(ticked, id)
		}
	}
	return choices, ticked
}

// leaves says what a model's provider is sent.
func (w voice) leaves() vars {
	return vars{
		"child":  w.say("Their words and button presses, and their own name, rules, time and games", nil),
		"quiz":   w.say("The question; after it is marked, also their answer and the solution", nil),
		"parent": w.say("Your words and button presses, the inbox, and every child's name, rules, time and games", nil),
		"never":  w.say("PINs, the recovery code, window titles, pages visited, or anyone else's chat", nil),
	}
}
