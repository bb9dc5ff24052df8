package guard

import (
	"cmp"
	"fmt"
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

// welcome adds a child, with the games already installed for them.
func (c *call) welcome(child *ledger.Child) {
	child.ID = fmt.Sprint("child-", c.nextID())
	c.state.Family.Children = append(c.state.Family.Children, child)
	c.library.installed = c.findInstalled(c.accounts())
	c.relist()
}

func (c *call) addChild(args struct{ Name, Account, Preset, PIN string }) (change, error) {
	if len(c.state.Family.Children) >= mostChildren {
		return change{}, refuse("Game Time keeps at most ${max} children.", vars{"max": mostChildren})
	}
	child, err := c.newChild(args.Name, args.Account, args.Preset, args.PIN, c.state.Family.PIN)
	if err != nil {
		return change{}, err
	}
	joins := c.say("${name} joins, on the account ${account}.", vars{"name": child.Name, "account": service.AccountName(child.Account)})
	return change{c.sentences(joins, c.describeRules(child.Rules)), func() { c.welcome(child) }, page{Page: "family"}}, nil
}

func (c *call) editChild(args struct {
	Child, Name, Account string
	Chat                 *bool
}) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	name, nameErr := c.checkName(cmp.Or(args.Name, child.Name), child)
	account, noChat := child.Account, child.NoChat
	if args.Account != "" && args.Account != account {
		account, err = service.FindAccount(args.Account)
	}
	if args.Chat != nil {
		noChat = !*args.Chat
	}
	v := vars{"name": name, "account": service.AccountName(account)}
	summary := c.say("${name} plays on the account ${account}, and may chat with the AI.", v)
	if noChat {
		summary = c.say("${name} plays on the account ${account}, and may not chat with the AI.", v)
	}
	return change{summary, func() {
		child.Name, child.Account, child.NoChat = name, account, noChat
		c.library.installed = c.findInstalled(c.accounts())
		c.relist()
	}, page{Page: "family"}}, cmp.Or(nameErr, err)
}

func (c *call) removeChild(args forChild) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	family := &c.state.Family
	if len(family.Children) == 1 {
		return change{}, refuse("${name} is the only child. Rename them, or add another child first.", vars{"name": child.Name})
	}
	return change{c.say("${name} is removed, with their rules. Their play is no longer limited.", vars{"name": child.Name}), func() {
		family.Children = slices.DeleteFunc(family.Children, func(o *ledger.Child) bool { return o == child })
		c.state.Inbox = slices.DeleteFunc(c.state.Inbox, func(e ledger.Entry) bool { return e.Child == child.ID })
	}, page{Page: "family"}}, nil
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
	return change{summary, func() {
		c.setZone(name)
		family.Autostart = autostart
		c.rewind()
	}, page{Page: "family"}}, nil
}
