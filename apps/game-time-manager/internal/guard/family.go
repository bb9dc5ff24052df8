package guard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

const (
	longestName  = 40
	mostChildren = 12
)

// newChild checks a child's details. An empty account is the caller's.
func (c *call) newChild(name, account, preset, secret string, parents pin.Hash) (*ledger.Child, error) {
	child := &ledger.Child{Account: c.from.account}
	var nameErr, accountErr, presetErr, pinErr error
	child.Name, nameErr = c.checkName(name, nil)
	if account != "" {
		child.Account, accountErr = service.FindAccount(account)
	}
	child.Rules, presetErr = rules.Default().WithPreset(cmp.Or(preset, "simple"))
	child.Rules.Games = maps.Clone(c.state.Family.EveryChild)
	child.PIN, pinErr = c.childPIN(secret, parents)
	return child, cmp.Or(nameErr, accountErr, presetErr, pinErr)
}

// checkName tidies a name, and refuses one that another child than self has.
func (c *call) checkName(name string, self *ledger.Child) (string, error) {
	name = oneLine(name)
	if n := utf8.RuneCountInString(name); n == 0 || n > longestName {
		return "", refuse("Give the child a name of at most ${max} letters.", vars{"max": longestName})
	}
	if slices.ContainsFunc(c.state.Family.Children, func(o *ledger.Child) bool { return o != self && strings.EqualFold(o.Name, name) }) {
		return "", refuse("There is already a child called ${name}. Choose another name.", vars{"name": name})
	}
	return name, nil
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// welcome adds a child, with the games already installed for them. One who was
// removed gets their history back, and with it the time they have already used.
func (c *call) welcome(child *ledger.Child) {
	family := &c.state.Family
	if former := named(family.Former, child.Name); former != nil {
		child.ID, child.Usage, child.Quiz = former.ID, former.Usage, former.Quiz
		family.Former = slices.DeleteFunc(family.Former, func(o *ledger.Child) bool { return o == former })
	} else if child.ID == "" {
		child.ID = c.newChildID()
	}
	c.keepPlayer(child.Account)
	family.Children = append(family.Children, child)
	c.library.installed = c.findInstalled(c.accounts())
	c.relist()
}

func (g *Guard) newChildID() string { return fmt.Sprint("child-", g.nextID()) }

func named(children []*ledger.Child, name string) *ledger.Child {
	if i := slices.IndexFunc(children, func(c *ledger.Child) bool { return strings.EqualFold(c.Name, oneLine(name)) }); i >= 0 {
		return children[i]
	}
	return nil
}

// keepPlayer is for an account that is about to be shared. A game under way
// there would otherwise be closed, as nobody has said who is playing.
func (g *Guard) keepPlayer(account string) {
	if child := g.player(account); child != nil && len(g.playing(child)) > 0 {
		g.seat(account).chosen = child.ID
	}
}

func (c *call) addChild(args struct{ Name, Account, Preset, PIN string }) (change, error) {
	if len(c.state.Family.Children) >= mostChildren {
		return change{}, refuse("Game Time keeps at most ${max} children.", vars{"max": mostChildren})
	}
	child, err := c.newChild(args.Name, args.Account, args.Preset, args.PIN, c.state.Family.PIN)
	if err != nil {
		return change{}, err
	}
	said := []string{
		c.say("${name} joins, on the account ${account}.", vars{"name": child.Name, "account": service.AccountName(child.Account)}),
		c.describeRules(child.Rules),
	}
	for _, id := range slices.Sorted(maps.Keys(child.Rules.Games)) {
		said = append(said, c.gameSentence(c.gameName(id), child.Rules.Games[id]))
	}
	return change{summary: c.sentences(said...), apply: func() { c.welcome(child) }, then: c.childrenPage()}, nil
}

type childArgs struct {
	Child, Account string
	Name           *string
	Chat           *bool
}

func (c *call) editChild(args childArgs) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	name, account, noChat := child.Name, child.Account, child.NoChat
	var nameErr error
	if args.Name != nil && (*args.Name != "" || c.form != nil) {
		name, nameErr = c.checkName(*args.Name, child)
	}
	if args.Account != "" && args.Account != account {
		account, err = service.FindAccount(args.Account)
	}
	if args.Chat != nil {
		noChat = !*args.Chat
	}
	v := vars{"name": name, "account": service.AccountName(account), "old": service.AccountName(child.Account)}
	summary := c.say("${name} plays on the account ${account}, and may chat with the AI.", v)
	if noChat {
		summary = c.say("${name} plays on the account ${account}, and may not chat with the AI.", v)
	}
	if account != child.Account && len(c.childrenOn(child.Account)) == 1 {
		summary = c.sentences(summary, c.say("Games on the account ${old} are no longer counted.", v))
	}
	return change{summary: summary, apply: func() {
		if account != child.Account {
			c.keepPlayer(account)
		}
		child.Name, child.Account, child.NoChat = name, account, noChat
		c.library.installed = c.findInstalled(c.accounts())
		c.relist()
	}, then: c.childrenPage()}, cmp.Or(nameErr, err)
}

// saveChild is the whole of a child's form. It is apart from editChild, as no model may choose the apps.
func (c *call) saveChild(args struct {
	childArgs
	Apps *string
},
) (change, error) {
	details, err := c.editChild(args.childArgs)
	if err != nil || args.Apps == nil {
		return details, err
	}
	apps, err := c.tickApps(args.Child, *args.Apps)
	return change{summary: c.sentences(details.summary, apps.summary), apply: func() { details.apply(); apps.apply() }, then: details.then}, err
}

func (c *call) removeChild(args forChild) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	family, v := &c.state.Family, vars{"name": child.Name, "account": service.AccountName(child.Account)}
	if len(family.Children) == 1 {
		return change{}, refuse("${name} is the only child. Rename them, or add another child first.", v)
	}
	effect := c.say("Games on the account ${account} are no longer counted.", v)
	if others := slices.DeleteFunc(c.childrenOn(child.Account), func(o *ledger.Child) bool { return o == child }); len(others) > 0 {
		v["others"] = c.list(namesOf(others))
		effect = c.say("Whoever plays on the account ${account} uses the time of ${others}.", v)
	}
	summary := c.sentences(c.say("${name} is removed, with their rules and their PIN. Their history stays in the reports.", v), effect)
	return change{summary: summary, warning: c.unlessScripted(summary), apply: func() {
		family.Children = slices.DeleteFunc(family.Children, func(o *ledger.Child) bool { return o == child })
		family.Former = append(family.Former, &ledger.Child{ID: child.ID, Name: child.Name, Usage: child.Usage, Quiz: child.Quiz})
		c.state.Inbox = slices.DeleteFunc(c.state.Inbox, func(e ledger.Entry) bool { return e.Child == child.ID })
	}, then: page{Page: "family"}}, nil
}

func namesOf(children []*ledger.Child) (names []string) {
	for _, child := range children {
		names = append(names, child.Name)
	}
	return names
}

func (c *call) setFamily(args struct {
	Zone      string `json:"time_zone"`
	Autostart *bool  `json:"autostart"`
}) (change, error) {
	family := &c.state.Family
	name, autostart := cmp.Or(strings.TrimSpace(args.Zone), family.Zone), cmp.Or(args.Autostart, family.Autostart)
	zone, ok := clock.Zone(name)
	if !ok {
		return change{}, refuse("“${name}” is not a time zone. Write it like Europe/London, Asia/Shanghai or UTC+08:00.", vars{"name": name})
	}
	summary := c.say("The family's time zone is ${zone}, where it is now ${time}.", vars{"zone": name, "time": rules.ClockOf(c.now().In(zone))})
	if autostart != nil && *autostart {
		summary = c.sentences(summary, c.say("Game Time starts at login.", nil))
	} else {
		summary = c.sentences(summary, c.say("Game Time does not start at login.", nil))
	}
	return change{summary: summary, apply: func() {
		c.setZone(name)
		family.Autostart = autostart
		c.rewind()
	}, then: page{Page: "family"}}, nil
}
