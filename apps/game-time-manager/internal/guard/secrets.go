package guard

import (
	"crypto/rand"
	"time"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

type none struct{}

// A secretReply carries what only the host may see.
type secretReply struct {
	reply
	Token    string `json:"token,omitempty"`
	Recovery string `json:"recovery_code,omitempty"`
}

func checkNewPIN(secret string) error {
	return rules.Within(utf8.RuneCountInString(pin.Plain(secret)), pin.Shortest, pin.Longest, "A PIN needs from ${min} to ${max} digits or letters.")
}

// try checks a secret. A wrong one is reported to the parent as the entry wrong.
func (c *call) try(hash pin.Hash, tries *pin.Tries, secret string, wrong ledger.Entry) error {
	if wait := tries.Wait(c.now()); wait > 0 {
		return refuse("Too many wrong tries. Try again in ${wait}.", vars{"wait": c.length(wait)})
	}
	if hash.Matches(secret) {
		*tries = pin.Tries{}
		c.changed()
		return nil
	}
	*tries = tries.Fail(c.now())
	wrong.Kind = ledger.WrongPIN
	c.alert(wrong)
	what := c.say("That PIN is wrong. Try again, or use the recovery code under “Forgot the PIN?”.", nil)
	if wrong.Child != "" {
		what = c.say("That PIN is wrong. Try again, or ask a parent for a new one.", nil)
	} else if tries == &c.state.RecoveryTries {
		what = c.say("That recovery code is wrong, or has been used. Use the newest one you wrote down.", nil)
	}
	if wait := tries.Wait(c.now()); wait > 0 {
		what = c.sentences(what, c.say("The next try is in ${wait}.", vars{"wait": c.length(wait)}))
	}
	return refuse("${reason}", vars{"reason": what})
}

func (c *call) beginParentMode() string {
	c.from.token, c.from.command, c.isParent = rand.Text(), c.caller == contract.Command || c.caller == "", true
	c.from.stay(c.now())
	return c.from.token
}

func (c *call) unlock(args struct{ Secret string }) (secretReply, error) {
	if pin.Plain(args.Secret) == "" {
		return secretReply{}, refuse("Type the parent PIN.", nil)
	}
	if err := c.try(c.state.Family.PIN, &c.state.Tries, args.Secret, ledger.Entry{}); err != nil {
		return secretReply{}, err
	}
	return secretReply{reply: reply{text: "Unlocked."}, Token: c.beginParentMode()}, nil
}

// lock leaves the session as it is: the host has locked already, and may have unlocked again.
func (c *call) lock(none) (reply, error) {
	if c.isParent {
		c.from.token = ""
		c.parentLeft(c.from)
	}
	return reply{text: "Locked."}, nil
}

func (c *call) renewRecoveryCode() string {
	code := pin.NewRecoveryCode()
	c.state.Family.Recovery = pin.New(pin.PlainCode(code), c.config.PINCost)
	c.changed()
	return code
}

// setPIN also ends parent mode elsewhere, since whoever knew the old PIN may be in it.
func (c *call) setPIN(secret string) {
	c.state.Family.PIN, c.state.Tries = pin.New(secret, c.config.PINCost), pin.Tries{}
	for v := range c.visitors {
		if v != c.from && v.token != "" {
			v.endParentMode()
		}
	}
	c.changed()
}

// checkNoChildHas is for a caller who has proved to be the parent. Anyone else could find a child's PIN with it.
func (c *call) checkNoChildHas(secret string) error {
	for _, child := range c.state.Family.Children {
		if child.PIN.Matches(secret) {
			return refuse("That is ${name}'s own PIN. Choose one that no child knows.", vars{"name": child.Name})
		}
	}
	return nil
}

func (c *call) recover(args struct{ Code, PIN string }) (secretReply, error) {
	if err := checkNewPIN(args.PIN); err != nil {
		return secretReply{}, err
	}
	if err := c.try(c.state.Family.Recovery, &c.state.RecoveryTries, pin.PlainCode(args.Code), ledger.Entry{}); err != nil {
		return secretReply{}, err
	}
	if err := c.checkNoChildHas(args.PIN); err != nil {
		return secretReply{}, err
	}
	c.setPIN(args.PIN)
	c.alert(ledger.Entry{Kind: ledger.Recovered})
	return secretReply{reply: message(c.say("The new PIN is set. The old recovery code no longer works.", nil)), Recovery: c.renewRecoveryCode()}, nil
}

// changePIN asks for the old PIN, or a parent who walked away unlocked could lose it for good.
func (c *call) changePIN(args struct{ Current, PIN string }) (reply, error) {
	if err := checkNewPIN(args.PIN); err != nil {
		return reply{}, err
	}
	if err := c.try(c.state.Family.PIN, &c.state.Tries, args.Current, ledger.Entry{}); err != nil {
		return reply{}, err
	}
	if err := c.checkNoChildHas(args.PIN); err != nil {
		return reply{}, err
	}
	c.setPIN(args.PIN)
	return c.confirm(c.say("The parent PIN is changed.", nil)), nil
}

func (c *call) newRecoveryCode(args struct{ Current string }) (secretReply, error) {
	if err := c.try(c.state.Family.PIN, &c.state.Tries, args.Current, ledger.Entry{}); err != nil {
		return secretReply{}, err
	}
	return secretReply{reply: c.confirm(c.say("There is a new recovery code. The old one no longer works.", nil)), Recovery: c.renewRecoveryCode()}, nil
}

func (c *call) setChildPIN(args struct{ Child, PIN string }) (reply, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return reply{}, err
	}
	hash, err := c.childPIN(args.PIN, c.state.Family.PIN)
	if err != nil {
		return reply{}, err
	}
	child.PIN, child.Tries = hash, pin.Tries{}
	said := c.say("${name} has a new PIN.", vars{"name": child.Name})
	if hash.IsZero() {
		said = c.say("${name} no longer has a PIN.", vars{"name": child.Name})
	}
	r, err := c.parent(page{Page: "child", Child: child.ID})
	r.Message = c.confirm(said).Message
	return r, err
}

// childPIN hashes a child's PIN, which may be empty for none.
func (c *call) childPIN(secret string, parents pin.Hash) (pin.Hash, error) {
	if pin.Plain(secret) == "" {
		return pin.Hash{}, nil
	}
	if err := checkNewPIN(secret); err != nil {
		return pin.Hash{}, err
	}
	if parents.Matches(secret) {
		return pin.Hash{}, refuse("A child's PIN must differ from the parent PIN.", nil)
	}
	return pin.New(secret, c.config.PINCost), nil
}

// confirm records a change that has no preview, and returns its words.
func (c *call) confirm(summary string) reply {
	c.note(ledger.Entry{Kind: ledger.Changed, Text: summary})
	return message(c.done(summary))
}

func minutes(n int) time.Duration { return time.Duration(n) * time.Minute }
