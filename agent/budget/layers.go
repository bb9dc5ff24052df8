package budget

import (
	"fmt"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/internal/words"
)

// A short summary stands for shortTurns turns or shortCalls tool calls.
const (
	shortTurns = 2
	shortCalls = 8
	topLevel   = 3
)

// FanIn is how many summaries a higher one stands for. A full level is summarised
// before anything is added to it, so none ever holds more.
const FanIn = 8

// Layers is the summaries that no higher one stands for, oldest first.
type Layers []event.Event

// With adds a summary, and drops those that it stands for.
func (l Layers) With(e event.Event) Layers {
	l = append(slices.DeleteFunc(slices.Clone(l), func(old event.Event) bool {
		return e.Summary.From <= old.Summary.From && old.Summary.To <= e.Summary.To
	}), e)
	slices.SortFunc(l, func(a, b event.Event) int { return int(a.Summary.From - b.Summary.From) })
	return l
}

// Texts returns the summaries as the model reads them.
func (l Layers) Texts() []string {
	texts := make([]string, len(l))
	for i, e := range l {
		texts[i] = e.Text
	}
	return texts
}

// Uncovered returns the blocks that no summary stands for. What the user said
// last is always among them.
func (l Layers) Uncovered(blocks []Block) []Block {
	var kept []Block
	for i, b := range blocks {
		if b.From() > l.end() || i == Current(blocks) {
			kept = append(kept, b)
		}
	}
	return kept
}

func (l Layers) end() int64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].Summary.To
}

// A Job is a summary that is due: its place, and the texts that it stands for.
type Job struct {
	event.Summary
	Texts []string
}

// Due returns the next summary to write, if the history is near its share of b
// or a level is full.
func (l Layers) Due(b Budget, blocks []Block) (Job, bool) {
	for level := 1; level < topLevel; level++ {
		full := slices.DeleteFunc(slices.Clone(l), func(e event.Event) bool { return e.Summary.Level != level })
		if len(full) < FanIn {
			continue
		}
		full = full[:FanIn]
		if level+1 == topLevel && l[0].Summary.Level == topLevel { // there is one long summary, which rolls on
			full = slices.Insert(full, 0, l[0])
		}
		return Job{event.Summary{Level: level + 1, From: full[0].Summary.From, To: full[len(full)-1].Summary.To}, full.Texts()}, true
	}
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(block Block) bool { return block.From() <= l.end() })
	tokens, messages := Size(Fade(blocks))
	if tokens < b.WorkRoom()*3/4 && (b.Messages == 0 || messages < b.Messages*3/4) {
		return Job{}, false
	}
	return oldest(blocks)
}

// oldest returns the first full stretch of blocks. The latest are never in it.
func oldest(blocks []Block) (Job, bool) {
	turns, calls := 0, 0
	var texts []string
	for i, b := range blocks {
		if b.Opens {
			turns++
		}
		if turns > shortTurns || calls >= shortCalls {
			return Job{event.Summary{Level: 1, From: blocks[0].From(), To: blocks[i-1].From()}, texts}, true
		}
		calls += len(b.Messages) - 1
		for j, m := range b.Messages {
			texts = append(texts, line(b.Seqs[j], m))
		}
	}
	return Job{}, false
}

func line(seq int64, m llm.Message) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[%d] %s: %s", seq, m.Role, m.Text)
	for _, c := range m.Calls {
		fmt.Fprintf(&b, " (calls %s %s)", c.Name, words.Clip(string(c.Args), 2*previewBytes))
	}
	return b.String()
}

// Request asks for the summary within b, cutting the longest texts to fit.
func (j Job) Request(b Budget, instructions string) (llm.Request, error) {
	for n := 4 * b.Room(); ; n = n * 3 / 4 {
		texts := make([]string, len(j.Texts))
		for i, text := range j.Texts {
			texts[i] = words.Clip(text, n)
		}
		r := llm.Request{
			Messages:  []llm.Message{{Role: llm.System, Text: instructions}, {Role: llm.User, Text: strings.Join(texts, "\n")}},
			MaxTokens: b.ReplyRoom(),
			Verbatim:  true,
		}
		if size := Estimate(r); size <= b.Room() {
			return r, nil
		} else if n < 20 {
			return r, &TooSmallError{"a summary", size, b.Room()}
		}
	}
}
