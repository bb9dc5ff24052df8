package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/undo"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// A proposal is what a call would do, and the circumstances in which that holds.
type proposal struct {
	contract.Preview
	shown     bool // the user is asked about it
	workspace string
	files     string // the state of Paths, unless the server declares its operation
	unkept    bool   // Paths cannot be copied, and the approval says so
}

func (p proposal) changesFiles() bool { return len(p.Paths) > 0 || p.Operation != nil }

// propose works out what a call would do, and whether it could be undone.
func (a *Agent) propose(ctx context.Context, k *kit, c call) (p proposal, err error) {
	p.workspace = a.State().Workspace
	if p.Preview, err = a.preview(ctx, k, c); err != nil {
		return p, err
	}
	if p.Operation == nil {
		if p.files, err = undo.Survey(p.Paths); err != nil {
			// Whoever calls a tool with a preview expects to be able to undo it.
			p.unkept, p.Permanent, p.Confirm = true, true, true
			if p.Summary != "" || p.Diff != "" { // otherwise the approval shows the arguments
				p.Summary = strings.TrimSpace(p.Summary + " " + a.noCopy(err))
			}
		}
	}
	p.shown = a.asks(ctx, k, c, p.Preview)
	return p, nil
}

// preview asks a tool's own server what the call would change.
func (a *Agent) preview(ctx context.Context, k *kit, c call) (p contract.Preview, err error) {
	if c.tool.Preview == "" {
		return p, nil
	}
	c.tool, c.progress = a.find(ctx, k, c.tool.Server+"/"+c.tool.Preview), nil
	if c.tool.missing != nil {
		return p, c.tool.missing
	}
	result := a.run(ctx, k, c)
	if result.Outcome != event.OK {
		return p, errors.New(result.Text)
	}
	if err := json.Unmarshal(result.Structured, &p); err != nil {
		return p, fmt.Errorf("%s did not return a preview: %w", c.tool.ID(), err)
	}
	return p, nil
}

func (a *Agent) noCopy(why error) string {
	return a.say("No copy could be kept, so this cannot be undone: ${reason}", deck.Vars{"reason": a.reason(why)})
}

// carryOut runs an approved call, provided that it still means what was approved.
func (a *Agent) carryOut(ctx context.Context, k *kit, c call, p proposal) Result {
	if p.shown && p.workspace != a.State().Workspace {
		return failed(a.fail("Another folder was chosen while this waited for approval, so nothing was done.", nil))
	}
	if p.changesFiles() {
		return a.changeFiles(ctx, k, c, p)
	}
	if p.shown {
		c.seal = p.Seal
	}
	result := a.run(ctx, k, c)
	switch {
	case c.tool.ReadOnly || c.tool.Server == "":
		return result
	case c.tool.Additive:
		return result.having(event.Added)
	}
	return result.having(event.Permanent)
}

// changeFiles runs a call between its entries in the journal. Such calls take
// turns, those of other processes too.
func (a *Agent) changeFiles(ctx context.Context, k *kit, c call, p proposal) Result {
	journal, task := a.journal(k, c.owner), cmp.Or(c.task, rand.Text())
	lock, err := journal.Lock(ctx)
	if ctx.Err() != nil && err != nil {
		return refused(a.say("Stopped before it began.", nil))
	} else if err != nil {
		return failed(errors.New(a.reason(err)))
	}
	defer lock.Close()
	if p, err = a.renew(ctx, k, c, p); err != nil {
		return failed(err)
	}
	c.seal = p.Seal
	lasting := context.WithoutCancel(ctx)
	if !p.unkept {
		if c.setAside, err = journal.Begin(lasting, task, p.workspace, p.Preview); err != nil {
			// This could not be known beforehand: the disk is full, say.
			q := Question{Kind: AskApproval, Title: c.tool.Title, Permanent: true, Text: strings.TrimSpace(p.Summary + " " + a.noCopy(err))}
			if p.unkept = true; !a.dialogs.ask(ctx, q).Yes {
				return declined()
			}
		}
	}
	result := a.run(ctx, k, c)
	switch {
	case p.unkept && (result.Outcome == event.OK || result.Outcome == event.Interrupted):
		a.warn("note a change that cannot be undone", journal.Missed(lasting, task))
	case result.Outcome == event.Interrupted && p.Operation != nil:
		// The server may still be at it. Whoever takes the lock next sees what came of it.
	default:
		a.warn("record a change", journal.End(lasting, task, result.Outcome == event.OK))
	}
	if p.unkept || p.Permanent {
		return result.having(event.Permanent)
	}
	return result.having(event.Undoable)
}

// renew takes account of what has happened to the files since p was made. What
// the user was shown must still hold; what nobody saw is worked out afresh.
func (a *Agent) renew(ctx context.Context, k *kit, c call, p proposal) (proposal, error) {
	holds := true
	switch {
	case p.Seal != "":
		fresh, err := a.propose(ctx, k, c)
		if err != nil || !p.shown && !fresh.shown {
			return fresh, err
		}
		holds = fresh.Seal == p.Seal
	case p.shown && p.Operation == nil:
		files, _ := undo.Survey(p.Paths)
		holds = files == p.files
	}
	if !holds {
		return p, a.fail("Nothing was done, because this changed while the approval was open: ${files}. Look at it again first.", deck.Vars{"files": a.names(p.Paths)})
	}
	return p, nil
}

// failed is the result of a call that cannot be made, though nobody has forbidden it.
func failed(err error) Result { return Result{Outcome: event.Failed, Text: err.Error()} }

// having says what kind of change a call made, if it may have made one.
func (r Result) having(change event.Change) Result {
	if r.Outcome == event.OK || r.Outcome == event.Interrupted {
		r.change = change
	}
	return r
}
