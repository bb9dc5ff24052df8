package screens

import (
	"strings"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
)

type choresView struct {
	frame
	Chores []chore  `json:"chores"`
	Whose  []choice `json:"whose"`
}

type chore struct {
	ID    family.ID `json:"id"`
	Name  string    `json:"name"`
	Terms string    `json:"terms"`
}

func (choresView) card() string { return "parent_chores" }

// ChoresPage lists the chores, above the form for another.
func (v Viewer) ChoresPage() View {
	view := choresView{frame: v.frame(tabs{Chores: open}, v.Children[0]), Whose: []choice{{household.EveryChild, v.Say("Every child")}}}
	for _, c := range v.Family.Chores {
		view.Chores = append(view.Chores, chore{c.ID, c.Name, v.Chore(c)})
	}
	for _, child := range v.Children {
		view.Whose = append(view.Whose, choice{string(child.ID), child.Name})
	}
	return view
}

// A duty is a chore on a child's own screen.
type duty struct {
	ID   family.ID `json:"id"`
	Name string    `json:"name"`
	Icon string    `json:"icon"`
	Tone string    `json:"tone"`
	Note string    `json:"note"`
	Open bool      `json:"open"`
}

func (v Viewer) duties(child *household.Child) (list []duty) {
	for _, d := range child.Duties {
		row := duty{ID: d.ID, Name: d.Name, Icon: "circle", Tone: "accent", Open: d.Open()}
		var notes []string
		if d.First && d.Done == 0 {
			row.Tone, notes = "warning", append(notes, v.Say("Before you play"))
		}
		if d.Minutes > 0 {
			notes = append(notes, v.Say("Earns ${length}", "length", v.Minutes(d.Minutes)))
		}
		if d.Times > 1 {
			notes = append(notes, v.Say("${used} of ${limit}", "used", d.Done, "limit", d.Times))
		}
		switch row.Note = strings.Join(notes, " · "); {
		case d.Waiting:
			row.Icon, row.Note = "hourglass", v.Say("Waiting for a parent")
		case !d.Open():
			row.Icon, row.Tone, row.Note = "circle-check", "good", v.Say("Done")
		}
		list = append(list, row)
	}
	return list
}
