package changes

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// Chore is one that is to be added. It replaces one of the same name that is the same children's.
type Chore struct {
	Name    string `json:"name" is:"required"`
	Minutes int    `json:"minutes" is:"required" reads:"duration"`
	Child   string `json:"child" about:"Default: every child"`
	Times   *int   `json:"times" about:"How often it may be claimed; default: 1"`
	Per     string `json:"per" one_of:"day week"`
	AtOnce  bool   `json:"pay_at_once" about:"With no approval"`
	First   bool   `json:"first" about:"No play until it is done"`
}

// AddChore adds a chore.
func (p Planner) AddChore(args Chore) (Plan, error) {
	chore := family.Chore{
		ID: family.NewID(), Name: family.OneLine(args.Name), Minutes: args.Minutes,
		Times: *cmp.Or(args.Times, new(1)), Weekly: args.Per == "week", AtOnce: args.AtOnce, First: args.First,
	}
	children, err := p.OneOrAll(p.Actor, args.Child)
	if err := cmp.Or(err, chore.Check()); err != nil {
		return Plan{}, err
	}
	if !household.MeansEveryChild(args.Child) {
		chore.Child = children[0].ID
	}
	others := 0
	for _, old := range p.Family.Chores {
		switch same := strings.EqualFold(old.Name, chore.Name); {
		case same && p.Child(old.Child) == p.Child(chore.Child):
			chore.ID = old.ID
		case same && (old.Child == "" || chore.Child == ""):
			return Plan{}, phrase.New("There is already a chore called ${name}. Choose another name, or remove that one.", "name", old.Name)
		default:
			others++
		}
	}
	plan := p.told(family.Draft{Body: family.ChoreSet{Chore: chore}})
	plan.Then.Page = "chores"
	return plan, rules.Within(others+1, 0, family.MostChores, "Game Time keeps at most ${max} chores.")
}

// OneChore is the argument of a tool that is about one chore.
type OneChore struct {
	Chore string `json:"chore" is:"required" about:"Its name"`
}

func (o OneChore) among(chores []family.Chore) (family.Chore, error) {
	var names []string
	for _, chore := range chores {
		if names = append(names, chore.Name); string(chore.ID) == o.Chore || strings.EqualFold(chore.Name, family.OneLine(o.Chore)) {
			return chore, nil
		}
	}
	if names == nil {
		return family.Chore{}, phrase.New("There are no chores. A parent can add some under Chores.")
	}
	return family.Chore{}, phrase.New("There is no chore called “${name}”. The chores are ${names}.", "name", phrase.Excerpt(o.Chore), "names", phrase.List(names))
}

// RemoveChore removes a chore.
func (p Planner) RemoveChore(args OneChore) (Plan, error) {
	chore, err := args.among(p.Family.Chores)
	plan := p.told(family.Draft{Body: family.ChoreDropped{Chore: chore}})
	plan.Then.Page = "chores"
	return plan, err
}

// ClaimChore is the calling child's word that a chore is done. A claim that is made again changes nothing.
func (p Planner) ClaimChore(args OneChore) (plan Plan, err error) {
	child, err := p.Me(p.Actor)
	if err != nil {
		return plan, err
	}
	var chores []family.Chore
	for _, duty := range child.Duties {
		chores = append(chores, duty.Chore)
	}
	chore, err := args.among(chores)
	if err != nil {
		return plan, err
	}
	duty, length := child.Duties[slices.Index(chores, chore)], Span{chore.Minutes}.length()
	switch {
	case !duty.Waiting && (!duty.Open() || p.Now.Sub(duty.Last) < time.Minute):
		plan.Summary = p.Say("“${name}” has been counted already.", "name", chore.Name)
	case chore.AtOnce && !duty.Waiting:
		plan.Drafts = []family.Draft{p.Family.Pay(p.Family.Child(child.ID), family.Deed{Chore: chore.ID, Name: chore.Name, Day: p.Today()}, length, p.Today())}
		plan.Summary = p.Answer(family.Entry{Event: family.Event{Kind: family.ChoreDone, Text: chore.Name, Length: length}, At: p.Now})
	default:
		if !duty.Waiting {
			plan.add(child.ID, family.Noted{Event: family.Event{Kind: family.Claimed, Chore: chore.ID, Text: chore.Name, Length: length}, Alert: true})
		}
		plan.Summary = p.Say("“${name}” is waiting for a parent.", "name", chore.Name)
	}
	return plan, nil
}

// judgeChore pays a claim today, or refuses it.
func (p Planner) judgeChore(it family.Item, done bool) Plan {
	if !done {
		return p.told(family.Draft{Child: it.Child, Body: family.Decline{Length: it.Length, Answers: it.ID, Chore: it.Text}})
	}
	return p.told(p.Family.Pay(p.Family.Child(it.Child), family.Deed{Chore: it.Chore, Name: it.Text, Day: rules.DateOf(it.At)}, it.Length, p.Today()))
}
