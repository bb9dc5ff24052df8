package toolset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"agentforge/internal/translate"
	"agentforge/mcpx/contract"
)

// A Plan is a change that has been worked out and not yet made.
// Its fields but Basis and Apply are those of [contract.Preview].
type Plan struct {
	Summary   Phrase
	Paths     []string
	Operation *contract.Operation
	Diff      string
	Place     string
	Verb      Phrase

	Sensitive, Confirm, Permanent bool

	// Basis stands for whatever else must be as it was when the plan was shown.
	Basis string
	Apply func() (Reply, error)
}

// seal is the same for two plans only if approving one approves the other.
func (p Plan) seal() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q %q %q %v %v %v %v", p.Summary.Error(), p.Paths, p.Diff, p.Place, p.Basis, p.Operation, p.Sensitive, p.Confirm, p.Permanent)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Change is a tool with a preview. One function plans both, and a plan that is
// no longer the one that was previewed is refused, so what the user approves is
// what is done. The lock is held from planning to the end of the change.
func Change[Args any](lock sync.Locker, plan func(context.Context, Call, Args) (Plan, error)) Tool {
	then := func(finish func(Call, Plan) (Reply, error)) handler {
		return Run(func(ctx context.Context, c Call, args Args) (Reply, error) {
			lock.Lock()
			defer lock.Unlock()
			p, err := plan(ctx, c, args)
			if err = cmp.Or(err, ctx.Err()); err != nil { // a call that was stopped while it waited must not act later
				return Reply{}, err
			}
			return finish(c, p)
		}).run
	}
	return Tool{
		run: then(func(c Call, p Plan) (Reply, error) {
			if c.seal != "" && c.seal != p.seal() {
				return Reply{}, errors.New(translate.Message(c.Language, errChanged.Error()))
			}
			return p.Apply()
		}),
		preview: then(func(c Call, p Plan) (Reply, error) {
			summary := c.Tell(p.Summary)
			return Reply{summary, contract.Preview{
				Summary: summary, Paths: p.Paths, Operation: p.Operation, Seal: p.seal(), Diff: p.Diff, Place: p.Place, Verb: c.Tell(p.Verb),
				Sensitive: p.Sensitive, Confirm: p.Confirm, Permanent: p.Permanent,
			}}, nil
		}),
	}
}

var errChanged = errors.New("nothing was done, because what this would do has changed since it was approved")
