package changes

import (
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/internal/phrase"
)

// CheckNewPIN refuses a PIN that is too short or too long.
func CheckNewPIN(secret string) error {
	return rules.Within(utf8.RuneCountInString(pin.Plain(secret)), pin.Shortest, pin.Longest, "A PIN needs from ${min} to ${max} digits or letters.")
}

// setSecret changes a lock, and says so in the history.
func (p Planner) setSecret(lock family.Lock, hash pin.Hash) Plan {
	plan := p.told(family.Draft{Child: lock.Child, Body: family.SecretChanged{Lock: lock, Removed: hash.IsZero()}})
	plan.note(lock.Child, family.SecretSet{Lock: lock, Hash: hash})
	return plan
}

// SetPIN is for a caller who has proved to be the parent. Anyone else could find a child's PIN with it.
func (p Planner) SetPIN(secret string) (Plan, error) {
	for _, child := range p.Children {
		if child.PIN.Matches(secret) {
			return Plan{}, phrase.New("That is ${name}'s own PIN. Choose one that no child knows.", "name", child.Name)
		}
	}
	return p.setSecret(family.Lock{}, pin.New(secret, p.PINCost)), nil
}

// RenewRecovery replaces the recovery code.
func (p Planner) RenewRecovery() (plan Plan, code string) {
	code = pin.NewRecoveryCode()
	return p.setSecret(family.Lock{Recovery: true}, pin.New(pin.PlainCode(code), p.PINCost)), code
}

// Recover is [Planner.SetPIN] for one who has given the recovery code, which is thereby spent.
func (p Planner) Recover(secret string) (plan Plan, code string, err error) {
	if plan, err = p.SetPIN(secret); err != nil {
		return plan, "", err
	}
	renewal, code := p.RenewRecovery()
	plan.Drafts = family.Quietly(plan.With(renewal.Change).Drafts...)
	plan.add("", family.Noted{Event: family.Event{Kind: family.Recovered}, Alert: true})
	plan.Summary = p.Say("The new PIN is set. The old recovery code no longer works.")
	return plan, code, nil
}

// ChildPIN is a child's own PIN, or none.
type ChildPIN struct {
	OneChild
	PIN string `json:"pin" is:"secret" title:"Child's own PIN" about:"Useful when children share an account. Leave it empty for none."`
}

// SetChildPIN sets a child's own PIN, or removes it.
func (p Planner) SetChildPIN(args ChildPIN) (Plan, error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err != nil {
		return Plan{}, err
	}
	hash, err := p.childPIN(args.PIN, p.Family.PIN)
	plan := p.setSecret(family.Lock{Child: child.ID}, hash)
	plan.Then = screens.PageOf("child", child)
	return plan, err
}

// childPIN hashes a child's PIN, which may be empty for none.
func (p Planner) childPIN(secret string, parents pin.Hash) (pin.Hash, error) {
	if pin.Plain(secret) == "" {
		return pin.Hash{}, nil
	}
	if err := CheckNewPIN(secret); err != nil {
		return pin.Hash{}, err
	}
	if parents.Matches(secret) {
		return pin.Hash{}, phrase.New("A child's PIN must differ from the parent PIN.")
	}
	return pin.New(secret, p.PINCost), nil
}
