package changes

import (
	"maps"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/internal/phrase"
)

// AppList is the other apps that a child may use.
type AppList struct {
	OneChild
	Apps string `json:"apps" about:"Ids with commas between; * is all, and empty is none"`
}

// SetApps replaces a child's list of apps.
func (p Planner) SetApps(args AppList) (Plan, error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err != nil {
		return Plan{}, err
	}
	ids := []string{}
	for id := range strings.SplitSeq(args.Apps, ",") {
		if id = strings.TrimSpace(id); id == "" {
			continue
		} else if id != "*" && p.Apps != nil && p.Apps[id] == "" {
			return Plan{}, phrase.New("There is no other app called “${name}”. The apps are ${names}.", "name", id, "names", phrase.List(slices.Sorted(maps.Keys(p.Apps))))
		}
		ids = append(ids, id)
	}
	if slices.Contains(ids, "*") {
		ids = nil
	}
	return p.allowApps(child, ids), nil
}

// tickApps takes a form's ticks. All of them mean every app, and an app that
// is not installed just now, and so has no box, keeps its place in the list.
func (p Planner) tickApps(name, ticked string) (Plan, error) {
	child, err := p.Whose(p.Actor, name)
	if err != nil {
		return Plan{}, err
	}
	ids := slices.DeleteFunc(strings.Split(ticked, ","), func(id string) bool { return p.Apps[id] == "" })
	if len(ids) == len(p.Apps) {
		return p.allowApps(child, nil), nil
	}
	return p.allowApps(child, append(ids, slices.DeleteFunc(slices.Clone(child.Apps), func(id string) bool { return p.Apps[id] != "" })...)), nil
}

func (p Planner) allowApps(child *household.Child, ids []string) Plan {
	plan := Plan{Summary: p.Voice.Apps(child.Name, ids, p.Apps), Then: screens.PageOf("child", child)}
	plan.add(child.ID, family.AppsSet{Was: child.Apps, Now: ids})
	return plan
}
