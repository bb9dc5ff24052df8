package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/memory"
	"agentforge/agent/store"
	"agentforge/internal/settings"
	"agentforge/internal/words"
)

// A recollection is what was brought back for a turn. It is made once, so that
// the request's prefix stays the same from step to step.
type recollection []string

const (
	recalledMemories = 3
	recalledEvents   = 6
	excerptBytes     = 600
	pageBytes        = 8000
)

func (a *Agent) memory(k *kit, who owner) memory.Memory {
	m := memory.Memory{DB: a.store.DB(), Owner: who.id}
	if k.models.Ready(settings.Embedding) == nil {
		m.Embed = k.models.Embed
	}
	return m
}

func (t *turn) memory() memory.Memory {
	m := t.agent.memory(t.kit, t.conversation.owner)
	m.Source = t.conversation.now().id
	return m
}

// recall finds the long-term memories that bear on what the user said, and the
// passages of this conversation, from before the event from, that do.
func (t *turn) recall(ctx context.Context, now *scene, said event.Event, from int64) *recollection {
	var notes recollection
	if !t.kit.app.Agent.Memory {
		return &notes
	}
	a, who := t.agent, t.conversation.owner
	entries, err := a.memory(t.kit, who).Recall(ctx, said.Text, recalledMemories)
	a.warn("recall memories", err)
	for _, e := range entries {
		notes = append(notes, "Remembered, and perhaps out of date: "+e.String())
	}
	if from > 1 {
		found, err := a.store.Search(ctx, store.Scope{Owner: who.id, Conversation: now.id, Seq: from}, said.Text, recalledEvents)
		a.warn("search the conversation", err)
		for i, f := range found {
			size := excerptBytes
			if i < recalledEvents/2 { // the best come whole, unless they are long or room is short
				size = min(max(size, t.kit.budget(t.model()).Room()/2), 5*excerptBytes)
			}
			notes = append(notes, t.cite(f, said.Text, size))
		}
	}
	return &notes
}

// cite quotes an earlier event, with the id that reads the rest of it.
func (t *turn) cite(f store.Found, query string, size int) string {
	where := fmt.Sprintf("id %d", f.Seq)
	if f.Conversation != t.conversation.now().id {
		where += store.Mention(f.Conversation)
	}
	return fmt.Sprintf("%s[%s, %s, %s] %s", t.flag(f), where, f.Kind, f.Time.Format("2006-01-02"), words.Excerpt(f.Text, query, size))
}

// flag marks material that belongs to another task.
func (t *turn) flag(f store.Found) string {
	if f.Task == t.task && f.Conversation == t.conversation.now().id {
		return ""
	}
	return fmt.Sprintf("[From task %d, not this one] ", f.Task)
}

func (t *turn) searchHistory(ctx context.Context, args struct{ Query string }) (string, error) {
	found, err := t.agent.store.Search(ctx, store.Scope{Owner: t.conversation.owner.id}, args.Query, 8)
	var lines []string
	for _, f := range found {
		lines = append(lines, t.cite(f, args.Query, excerptBytes))
	}
	return cmp.Or(strings.Join(lines, "\n\n"), "Nothing matches. Try other words."), err
}

type readArgs struct {
	ID, Conversation int64
	Offset           int
	Find             string
}

func (t *turn) readResult(ctx context.Context, args readArgs) (string, error) {
	id := cmp.Or(args.Conversation, t.conversation.now().id)
	if who, err := t.agent.store.Owner(ctx, id); err != nil || who != t.conversation.owner.id {
		return "", fmt.Errorf("there is no conversation %d", id)
	}
	f, err := t.agent.store.Event(ctx, id, args.ID)
	if err != nil {
		return "", err
	}
	if args.Offset > len(f.Text) {
		return "", fmt.Errorf("the text has only %d bytes", len(f.Text))
	}
	start := len(words.Head(f.Text, args.Offset))
	if args.Find != "" {
		return t.flag(f) + places(f.Text, start, args.Find), nil
	}
	// A page must fit beside the rest of a small request.
	page := words.Head(f.Text[start:], min(pageBytes, t.kit.budget(t.model()).WorkRoom()))
	return fmt.Sprintf("%sBytes %d to %d of %d:\n%s", t.flag(f), start, start+len(page), len(f.Text), page), nil
}

// places lists where text holds find, from start on, each with its surroundings.
func places(text string, start int, find string) string {
	const most, around = 10, 150
	var lines []string
	for _, at := range regexp.MustCompile("(?i)"+regexp.QuoteMeta(find)).FindAllStringIndex(text[start:], most) {
		from := len(words.Head(text, max(start+at[0]-around, 0)))
		lines = append(lines, fmt.Sprintf("At %d: %s", from, words.Head(text[from:], len(find)+2*around)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "The text does not hold that.")
}

func (t *turn) remember(ctx context.Context, e memory.Entry) (string, error) {
	if !t.kit.app.Agent.Memory {
		return "", errors.New("this app keeps no memories")
	}
	return "Remembered.", t.memory().Learn(ctx, e)
}

// learn keeps what a finished task did, if it did more than talk.
func (t *turn) learn(ctx context.Context) {
	now := t.conversation.now()
	var used []string // as titles, since the user reads their memories
	for _, title := range now.steps(t.task) {
		if !slices.Contains(used, title) {
			used = append(used, title)
		}
	}
	if said, ok := now.lastSaid(); ok && len(used) > 0 && t.kit.app.Agent.Memory {
		const most = 300
		e := memory.Entry{Situation: words.Clip(said.Text, most), Action: words.Clip(strings.Join(used, ", "), most), Expected: words.Clip(t.answer, most)}
		t.agent.warn("remember the task", t.memory().Learn(ctx, e))
	}
}

func (a *Agent) ownMemory(ctx context.Context) (memory.Memory, error) {
	s, err := a.current(ctx)
	if err != nil {
		return memory.Memory{}, err
	}
	return a.memory(a.kit.Load(), s.conversation.owner), nil
}

// Memories returns the user's long-term memories that hold every word of query.
func (a *Agent) Memories(ctx context.Context, query string) ([]memory.Entry, error) {
	m, err := a.ownMemory(ctx)
	if err != nil {
		return nil, err
	}
	return m.List(ctx, query)
}

// SaveMemory rewrites one of the user's memories or, with no ID, adds one.
func (a *Agent) SaveMemory(ctx context.Context, e memory.Entry) error {
	m, err := a.ownMemory(ctx)
	if err != nil {
		return err
	}
	if e.ID == 0 {
		return m.Learn(ctx, e)
	}
	return m.Edit(ctx, e)
}

// ForgetMemory deletes one of the user's memories.
func (a *Agent) ForgetMemory(ctx context.Context, id int64) error {
	m, err := a.ownMemory(ctx)
	if err != nil {
		return err
	}
	return m.Forget(ctx, id)
}
