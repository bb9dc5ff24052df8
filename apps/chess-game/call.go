package chess

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

// A call is one use of a tool. Its methods run with the club locked.
type call struct {
	*club
	serverkit.Call
}

// An answer is the part that every tool's result has.
type answer struct {
	contract.Screen
	FEN   string `json:"fen,omitempty"`
	Board *board `json:"board,omitempty"`

	facts string // what the model is told besides the message
}

// text is what a model reads.
func (a answer) text() string {
	parts := []string{a.Message, a.facts}
	if a.Board != nil {
		parts = append(parts, a.Board.Summary)
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(parts, "\n"), "\n\n", "\n"))
}

// A handler is the code of one tool.
type handler[Args, Answer any] func(call, context.Context, Args) (Answer, error)

type texter interface{ text() string }

func reply[Answer texter](a Answer, err error) (serverkit.Reply, error) {
	if err != nil {
		return serverkit.Reply{}, err
	}
	return serverkit.Reply{Text: a.text(), Data: a}, nil
}

func run[Args any, Answer texter](c *club, do handler[Args, Answer]) serverkit.Code {
	return serverkit.Run(func(ctx context.Context, from serverkit.Call, args Args) (serverkit.Reply, error) {
		c.turns.Lock()
		defer c.turns.Unlock()
		if err := c.turns.await(ctx); err != nil {
			return serverkit.Reply{}, err
		}
		return reply(do(call{c, from}, ctx, args))
	})
}

// change is [run] for a tool whose preview lets the host ask first.
func change[Args any, Answer texter](c *club, preview handler[Args, serverkit.Plan], do handler[Args, Answer]) serverkit.Code {
	return serverkit.Change(&c.turns, func(ctx context.Context, from serverkit.Call, args Args) (serverkit.Plan, error) {
		if err := c.turns.await(ctx); err != nil {
			return serverkit.Plan{}, err
		}
		plan, err := preview(call{c, from}, ctx, args)
		plan.Apply = func() (serverkit.Reply, error) { return reply(do(call{c, from}, ctx, args)) }
		return plan, err
	})
}

// turns lets one call run at a time. The mutex keeps out this process's others,
// and the file those of a second process, such as a command run beside an open window.
type turns struct {
	sync.Mutex
	file *flock.Flock
}

// await waits for the other processes. The caller holds the mutex.
func (t *turns) await(ctx context.Context) error {
	_, err := t.file.TryLockContext(ctx, 20*time.Millisecond)
	return err
}

func (t *turns) Unlock() {
	t.file.Close()
	t.Mutex.Unlock()
}

// say puts sentences into the caller's language, leaving out the nil ones.
func (c call) say(sentences ...error) string {
	said := make([]string, len(sentences))
	for i, sentence := range sentences {
		said[i] = c.Tell(sentence)
	}
	return c.Sentences(said...)
}

// global puts a card in the panel.
func (c call) global(a *answer, name string, data any) error {
	card, err := cards().Card(c.Language, name, data)
	a.Cards = &contract.Cards{Global: card}
	return err
}

// assist puts a card above the input.
func (c call) assist(a *answer, name string, data any) error {
	card, err := cards().Card(c.Language, name, data)
	a.Cards = &contract.Cards{Assist: card}
	return err
}
