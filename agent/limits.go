package agent

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"agentforge/agent/event"
	"agentforge/apps"
	"agentforge/internal/deck"
)

// An attempt is one call of a turn, and what came of it.
type attempt struct {
	tool, args, result string
	outcome            event.Outcome
	changes            bool // it is a server's tool, and not read-only
}

// maxRepeats is how often in a turn the same call may give the same result.
const maxRepeats = 3

// looping reports whether the latest call keeps giving what it gave before,
// with nothing new tried in between.
func looping(history []attempt) bool {
	seen := make(map[attempt]int)
	lastNew := 0
	for i, a := range history {
		if seen[a] == 0 {
			lastNew = i
		}
		seen[a]++
	}
	repeats := 0
	for _, a := range history[lastNew:] {
		if a == history[len(history)-1] {
			repeats++
		}
	}
	return repeats >= maxRepeats
}

// insisting reports whether the latest calls all make one change. Its result
// may differ each time, as when the same note is added again and again.
func insisting(history []attempt) bool {
	last := tail(history, maxRepeats)
	return len(last) == maxRepeats && !slices.ContainsFunc(last, func(a attempt) bool {
		return !a.changes || a.tool != last[0].tool || a.args != last[0].args
	})
}

// limit returns why the turn may not ask the model again, or "".
func (t *turn) limit() string {
	a, caps := t.agent, t.kit.app.Agent
	switch {
	case t.cutShort:
		return a.say("The answer reached its length limit.", nil)
	case t.steps >= caps.MaxSteps:
		return a.say("Paused after ${n} steps.", deck.Vars{"n": t.steps})
	case looping(t.history):
		return a.say("Paused, because the same step kept giving the same result.", nil)
	case insisting(t.history):
		return a.say("Paused, because the same change was made again and again.", nil)
	}
	return ""
}

// limitReached is a limit that was met in the middle of a step.
type limitReached string

func (why limitReached) Error() string { return string(why) }

// object returns why this turn may not make a call now, or "".
func (t *turn) object(c call) string {
	if t.halted != nil {
		return "Not run, because the team stopped."
	}
	if insisting(t.history) {
		return "Not run, because the same change has just been made several times."
	}
	if t.kit.app.Agent.Strategy == apps.Plan && c.tool.Server != "" && !c.tool.ReadOnly && t.conversation.now().plan == nil {
		return "Call update_plan before you change anything."
	}
	return t.rations.take(t.kit.app.Tools.PerTask, c.tool.id())
}

// rations counts the calls of a turn, and of its team, by entry of [tools.per_task].
type rations struct {
	mu   sync.Mutex
	made map[string]int
}

// take counts a call, or returns why it is one too many.
func (r *rations) take(caps map[string]int, tool string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := slices.DeleteFunc(slices.Sorted(maps.Keys(caps)), func(entry string) bool { return !apps.Match([]string{entry}, tool) })
	for _, entry := range entries {
		if r.made[entry] >= caps[entry] {
			return fmt.Sprintf("This tool may be used %d times in one task. Go on with what you have.", caps[entry])
		}
	}
	if r.made == nil {
		r.made = map[string]int{}
	}
	for _, entry := range entries {
		r.made[entry]++
	}
	return ""
}

// account says what a task has done and what it has left, starting on a new line.
func (a *Agent) account(s *scene, task int64) string {
	done, left := tally(s.steps(task)), []string(nil)
	if s.plan != nil {
		left = s.plan.Pending
		if len(s.plan.Done) > 0 {
			done = s.plan.Done
		}
	}
	var b strings.Builder
	if len(done) > 0 {
		b.WriteString("\n" + a.say("Done so far: ${steps}.", deck.Vars{"steps": strings.Join(done, "; ")}))
	}
	if len(left) > 0 {
		b.WriteString("\n" + a.say("Left to do: ${steps}.", deck.Vars{"steps": strings.Join(left, "; ")}))
	} else if len(done) > 0 {
		b.WriteString("\n" + a.say("Left to do: the rest of the request.", nil))
	}
	return b.String()
}

// tally lists each title once, with its count if it came more often.
func tally(titles []string) (list []string) {
	counts := make(map[string]int)
	for _, title := range titles {
		if counts[title]++; counts[title] == 1 {
			list = append(list, title)
		}
	}
	for i, title := range list {
		if counts[title] > 1 {
			list[i] += " × " + strconv.Itoa(counts[title])
		}
	}
	return list
}

func (a *Agent) inspect(edit func(*Inspection)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit(&a.inspected)
}
