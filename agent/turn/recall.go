package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentforge/agent/conversation"
	"agentforge/agent/event"
	"agentforge/agent/memory"
	"agentforge/agent/store"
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

func (t *turn) memory() memory.Memory {
	m := t.Kit.Memory(t.Conversation.Owner().ID)
	m.Source = t.Conversation.Now().ID
	return m
}

// recall finds the long-term memories that bear on what the user said, and the
// passages of this conversation, from before the event from, that do.
func (t *turn) recall(ctx context.Context, now *conversation.Scene, said event.Event, from int64) *recollection {
	var notes recollection
	if !t.Kit.App.Agent.Memory {
		return &notes
	}
	entries, err := t.memory().Recall(ctx, said.Text, recalledMemories)
	t.Kit.Warn("recall memories", err)
	for _, e := range entries {
		notes = append(notes, "Remembered, and perhaps out of date: "+e.String())
	}
	if from > 1 {
		found, err := t.Kit.Store.Search(ctx, store.Scope{Owner: t.Conversation.Owner().ID, Conversation: now.ID, Seq: from}, said.Text, recalledEvents)
		t.Kit.Warn("search the conversation", err)
		for i, f := range found {
			size := excerptBytes
			if i < recalledEvents/2 { // the best come whole, unless they are long or room is short
				size = min(max(size, t.Kit.Budget(t.model()).Room()/2), 5*excerptBytes)
			}
			notes = append(notes, t.cite(f, said.Text, size))
		}
	}
	return &notes
}

// cite quotes an earlier event, with the id that reads the rest of it.
func (t *turn) cite(f store.Found, query string, size int) string {
	where := fmt.Sprintf("id %d", f.Seq)
	if f.Conversation != t.Conversation.Now().ID {
		where += store.Mention(f.Conversation)
	}
	return fmt.Sprintf("%s[%s, %s, %s] %s", t.flag(f), where, f.Kind, f.Time.Format("2006-01-02"), words.Excerpt(f.Text, query, size))
}

// flag marks material that belongs to another task.
func (t *turn) flag(f store.Found) string {
	if f.Task == t.task && f.Conversation == t.Conversation.Now().ID {
		return ""
	}
	return fmt.Sprintf("[From task %d, not this one] ", f.Task)
}

func (t *turn) searchHistory(ctx context.Context, args struct{ Query string }) (string, error) {
	found, err := t.Kit.Store.Search(ctx, store.Scope{Owner: t.Conversation.Owner().ID}, args.Query, 8)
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
	id := cmp.Or(args.Conversation, t.Conversation.Now().ID)
	if who, err := t.Kit.Store.Owner(ctx, id); err != nil || who != t.Conversation.Owner().ID {
		return "", fmt.Errorf("there is no conversation %d", id)
	}
	f, err := t.Kit.Store.Event(ctx, id, args.ID)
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
	page := words.Head(f.Text[start:], min(pageBytes, t.Kit.Budget(t.model()).WorkRoom()))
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
	if !t.Kit.App.Agent.Memory {
		return "", errors.New("this app keeps no memories")
	}
	return "Remembered.", t.memory().Learn(ctx, e)
}

// learn keeps what a finished task did, if it did more than talk.
func (t *turn) learn(ctx context.Context) {
	now := t.Conversation.Now()
	var used []string // as titles, since the user reads their memories
	for _, title := range now.Steps(t.task) {
		if !slices.Contains(used, title) {
			used = append(used, title)
		}
	}
	if said, ok := now.LastSaid(); ok && len(used) > 0 && t.Kit.App.Agent.Memory {
		const most = 300
		e := memory.Entry{Situation: words.Clip(said.Text, most), Action: words.Clip(strings.Join(used, ", "), most), Expected: words.Clip(t.answer, most)}
		t.Kit.Warn("remember the task", t.memory().Learn(ctx, e))
	}
}
