package screens

import (
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
)

type chooseView struct {
	Players []player `json:"players"`
	Ending  *ending  `json:"ending"`
	Notice  *notice  `json:"notice"`
}

type player struct {
	ID       family.ID   `json:"id"`
	Name     string      `json:"name"`
	Look     family.Look `json:"look"`
	Standing string      `json:"standing"`
	Left     int         `json:"left"`
	Whole    int         `json:"whole"`
	Locked   bool        `json:"locked"`
	Verb     string      `json:"verb"`
}

func (chooseView) card() string { return "choose" }

// Choose asks who is playing.
func (v Viewer) Choose() View {
	view := chooseView{Ending: v.ending()}
	if excuse := v.Excuse(v.Account); excuse != "" {
		view.Notice = &notice{Icon: "circle-pause", Tone: "accent", Text: excuse}
	} else if last, ok := v.lastClosed(""); ok && view.Ending == nil {
		view.Notice = v.closedNotice(last)
	}
	for _, child := range v.ChildrenOn(v.Account) {
		verdict := v.Standing(child)
		p := player{ID: child.ID, Name: child.Name, Look: child.Look, Standing: v.TimeLeft(verdict), Locked: !child.PIN.IsZero(), Verb: "choose_player"}
		p.Left, p.Whole = Seconds(verdict.Total), max(1, Seconds(verdict.Total+child.Usage.Days[v.Today()].Used))
		if p.Locked {
			p.Verb = "sign_in"
		}
		view.Players = append(view.Players, p)
	}
	return view
}

type lookView struct {
	Look     family.Look `json:"look"`
	Pictures []swatch    `json:"pictures"`
	Colours  []swatch    `json:"colours"`
	Last     string      `json:"last"`
	Always   string      `json:"always"`
}

type swatch struct {
	Title   string `json:"title"`
	Picture string `json:"picture"`
	Colour  string `json:"colour"`
	Chosen  bool   `json:"chosen"`
}

func (lookView) card() string { return "look" }

// LookPage is where a child picks their picture and colour.
func (v Viewer) LookPage(child *household.Child) View {
	look := child.Look
	view := lookView{Look: look, Last: tabStyle(!look.Countdown), Always: tabStyle(look.Countdown)}
	for _, picture := range family.Pictures() {
		view.Pictures = append(view.Pictures, swatch{v.Say("look." + picture), picture, look.Colour, picture == look.Picture})
	}
	for _, colour := range family.Colours() {
		view.Colours = append(view.Colours, swatch{v.Say("look." + colour), look.Picture, colour, colour == look.Colour})
	}
	return view
}
