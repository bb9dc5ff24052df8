package server

import (
	"cmp"
	"errors"
	"os"

	"agentforge/apps/game-time-manager/internal/changes"
	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/apps/game-time-manager/internal/wording"
	"agentforge/internal/phrase"
	"agentforge/internal/textfile"
	"agentforge/mcpx/serverkit"
)

const largestBackup = 64 << 20

// restore merges a backup in. It never refunds time, since no counter goes down.
func (c *call) restore(args pathArgs) (serverkit.Plan, error) {
	b, err := c.readBackup(args.Path)
	if err != nil {
		return serverkit.Plan{}, err
	}
	var plan changes.Plan
	plan.Drafts = []family.Draft{{Body: family.Restored{Made: b.Made}}}
	plan.Summary = c.Say("The rules, games and history of ${when} come back. The PINs, later history, and any holiday, grounding or stop that is set stay.", "when", c.Stamp(b.Made))
	return c.proposeMerge(engine.Merge{Records: b.Records, Choices: b.Choices, Prefer: engine.Restoring}, plan, func() error { return nil })
}

func (c *call) readBackup(path string) (b ledger.Backup, err error) {
	if path, err = fullPath(path); err != nil {
		return b, err
	}
	var data []byte
	c.aside(func() {
		err = service.As(c.Account, func() error {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				return cmp.Or[error](err, phrase.New("it is not a file"))
			}
			data, err = textfile.Read(path, largestBackup)
			return err
		})
	})
	if err != nil {
		return b, phrase.New("${path} could not be read (${why}). Nothing was changed.", "path", path, "why", causeOf(err))
	}
	b, err = ledger.ReadBackup(data, &c.Family, func() (family.History, error) { return c.history(ledger.FirstDay, ledger.LastDay) })
	if errors.Is(err, family.ErrUnsound) {
		err = phrase.New("${path} is not a Game Time backup, or is damaged. Nothing was changed.", "path", path)
	}
	return b, err
}

// proposeMerge adds to a plan's summary all that a merge would change, and has the parent confirm that.
func (c *call) proposeMerge(m engine.Merge, plan changes.Plan, then func() error) (serverkit.Plan, error) {
	m.Account = c.Account
	after, err := c.engine.Preview(c.ctx, m)
	if err != nil {
		return serverkit.Plan{}, unreadable(err)
	}
	plan.Summary = wording.Lines(plan.Summary, c.Merge(after, c.Apps))
	plan.Warning = plan.Summary
	return c.propose(plan, func() error {
		if err := c.engine.Merge(c.ctx, c.Actor, m, plan.Change); err != nil {
			return phrase.New("The backup could not be stored (${why}). Nothing was changed.", "why", err)
		}
		c.look()
		return then()
	}), family.CheckSize(len(after.Children))
}

// answer settles an item of the inbox. Records that were offered are more than a planner can read or delete.
func (c *call) answer(args changes.Answer) (serverkit.Plan, error) {
	item, err := c.Item(args)
	if err != nil {
		return serverkit.Plan{}, err
	}
	plan, err := c.Settle(item, args.Answer)
	switch {
	case err != nil || item.Kind != family.Offered:
		return c.propose(plan, func() error { c.apply(plan); return nil }), err
	case args.Answer == "no":
		plan.Summary = c.Say("The other records are deleted. Nothing else changes.")
		plan.Warning, plan.Verb = plan.Summary, c.Say("Delete them")
		proposal := c.propose(plan, func() error { c.apply(plan); return c.engine.DropOffer() })
		proposal.Permanent = true
		return proposal, nil
	}
	m, err := c.engine.Offer(c.ctx)
	if err != nil {
		return serverkit.Plan{}, unreadable(err)
	}
	plan.Drafts = append(plan.Drafts, family.Draft{Body: family.Restored{Made: item.At}})
	plan.Summary, plan.Verb = c.Say("The other records join the family's. The PINs, and any pause or stop, stay as they are."), c.Say("Use them")
	return c.proposeMerge(m, plan, c.engine.DropOffer)
}
