// Package budget decides what goes into a model request of a given size.
// Everything here is a pure function of the log.
package budget

import (
	"slices"
	"strings"

	"agentforge/agent/llm"
	"agentforge/internal/phrase"
)

// The shares of the window, in percent. A part may borrow what the others
// leave. The prompt cannot shrink, so it takes what it needs.
const (
	systemShare = 15
	stateShare  = 20
	workShare   = 35 // tools, their results and the turns around them
	replyShare  = 25
	bufferShare = 5

	maxReplyShare = 35
)

// minWork is the least room, in tokens, in which a turn makes sense.
const minWork = 150

// A Budget is the size of one request.
type Budget struct {
	Window   int // tokens in all, the reply included
	Reply    int // the most that the reply may want
	Messages int // the most messages of history; 0 for any number
	Scale    Scale
}

// Parts is all that a request would hold if there were room.
type Parts struct {
	System    string
	Tools     []llm.Tool // most needed first
	Summaries []string   // of what came before History, oldest first
	History   []Block
	Notes     []string // the task and its state, most needed first
}

// Use is what each part of a request took, in estimated tokens.
type Use struct {
	Window  int   `json:"window"`
	System  int   `json:"system"`
	State   int   `json:"state"`
	Tools   int   `json:"tools"`
	History int   `json:"history"`
	Reply   int   `json:"reply"`
	From    int64 `json:"from"` // the first event that is there in its own words
}

// TooSmallError says what cannot be made to fit.
type TooSmallError struct {
	What        string
	Needs, Room int
}

func (e *TooSmallError) Error() string { return e.In(phrase.In(phrase.English)) }

// In implements [phrase.Teller].
func (e *TooSmallError) In(l *phrase.Language) string {
	return l.Sayf("%s needs about %d tokens, but the model's window leaves %d: shorten it, raise context_tokens, or use a model with a larger window",
		l.Say(e.What), e.Needs, e.Room)
}

// ReplyRoom returns how many tokens the reply may have.
func (b Budget) ReplyRoom() int {
	if b.Reply == 0 {
		return b.Window * replyShare / 100
	}
	return min(b.Reply, b.Window*maxReplyShare/100)
}

// Room returns how many estimated tokens of input fit.
func (b Budget) Room() int {
	return int(float64(b.Window*(100-bufferShare)/100-b.ReplyRoom()) / b.Scale.factor())
}

// WorkRoom returns the estimated tokens that tools and history are sure to get.
func (b Budget) WorkRoom() int { return b.Room() * workShare / (systemShare + stateShare + workShare) }

// Fit builds the request. Text that stays the same comes first, so that a
// provider's prefix cache can serve it.
func (b Budget) Fit(p Parts) (llm.Request, Use, error) {
	system := llm.Message{Role: llm.System, Text: p.System}
	use := Use{Window: b.Window, System: messageTokens(system), Reply: b.ReplyRoom()}
	free := b.Room() - use.System
	if free < minWork {
		return llm.Request{}, use, &TooSmallError{"the app's prompt", use.System, max(b.Room()-minWork, 0)}
	}
	history, _ := Size(Fade(p.History))
	work := sum(p.Tools, toolTokens) + history

	// The state may have its share, or more if the work leaves it.
	room := max(free*stateShare/(stateShare+workShare), free-work)
	notes := leading(p.Notes, room-2*frameTokens, noteTokens)
	summaries := trailing(p.Summaries, room-2*frameTokens-sum(notes, noteTokens), noteTokens)
	before, after := frame("earlier", summaries), frame("context", notes)
	use.State = sum(before, messageTokens) + sum(after, messageTokens)
	free -= use.State

	tools := leading(p.Tools, min(max(free*2/3, free-history), free-minWork/2), toolTokens)
	tools = slices.SortedFunc(slices.Values(tools), func(a, b llm.Tool) int { return strings.Compare(a.Name, b.Name) })
	use.Tools = sum(tools, toolTokens)

	blocks, ok := shrink(p.History, free-use.Tools, b.Messages)
	if use.History, _ = Size(blocks); !ok {
		return llm.Request{}, use, &TooSmallError{"the message", use.History, free - use.Tools}
	}
	if len(blocks) > 0 {
		use.From = blocks[0].From()
	}
	messages := append([]llm.Message{system}, before...)
	for i, block := range blocks {
		if i == max(Current(blocks), 0) {
			messages = append(messages, after...)
		}
		messages = append(messages, block.Messages...)
	}
	return llm.Request{Messages: messages, Tools: tools, MaxTokens: use.Reply}, use, nil
}

// frameTokens is more than [frame] adds to its texts.
const frameTokens = 16

func noteTokens(text string) int { return Tokens(text) + 1 }

func frame(tag string, texts []string) []llm.Message {
	if len(texts) == 0 {
		return nil
	}
	return []llm.Message{{Role: llm.User, Text: "<" + tag + ">\n" + strings.Join(texts, "\n\n") + "\n</" + tag + ">"}}
}

// leading returns the items that fit in room, taken in order. One that is too
// large does not keep out those after it.
func leading[T any](items []T, room int, size func(T) int) []T {
	var kept []T
	for _, item := range items {
		if n := size(item); n <= room {
			kept, room = append(kept, item), room-n
		}
	}
	return kept
}

// trailing is [leading] from the other end.
func trailing[T any](items []T, room int, size func(T) int) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	items = leading(items, room, size)
	slices.Reverse(items)
	return items
}
