package agent

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/internal/deck"
)

// maxMessage is the longest message that the user can send.
const maxMessage = 1 << 20

const stillWorking = "The last message is still being answered. Wait for it, or press Stop."

// Send starts a turn with the user's words, and returns once they are stored.
// The turn ends with an [event.KindEnd]. "/name arguments" sends the text of a
// server's prompt.
func (a *Agent) Send(ctx context.Context, text string) error {
	s, err := a.current(ctx)
	if err != nil {
		return err
	}
	if text, err = a.expand(ctx, strings.TrimSpace(text)); err != nil {
		return err
	}
	events := []event.Event{{Kind: event.KindUser, Source: event.Typed, Text: text}}
	if assist := s.conversation.now().assist; assist != nil && assist.Server == "" { // answered in words instead
		events = slices.Insert(events, 0, cleared(event.Assist))
	}
	return a.tell(s, events...)
}

// expand replaces a slash command with its prompt. Other text, a path included, is left alone.
func (a *Agent) expand(ctx context.Context, text string) (string, error) {
	command, ok := strings.CutPrefix(text, "/")
	if !ok {
		return text, nil
	}
	name, typed, _ := strings.Cut(command, " ")
	prompts, err := a.Prompts(ctx)
	a.warn("list prompts", err)
	for _, p := range prompts {
		if name == p.Name || name == p.Server+"/"+p.Name {
			args, err := p.Bind(typed)
			if err != nil {
				return "", err
			}
			return a.kit.Load().servers.hub.Prompt(ctx, p.Server, p.Name, args)
		}
	}
	return text, nil
}

// tell starts a new task with events, of which the last is what the user said.
func (a *Agent) tell(s seat, events ...event.Event) error {
	switch text := events[len(events)-1].Text; {
	case strings.TrimSpace(text) == "":
		return a.fail("The message is empty.", nil)
	case len(text) > maxMessage:
		return a.fail("The message is longer than the limit of 1 MiB. Send it in parts.", nil)
	}
	c := s.conversation
	return a.beginTurn(s, func() (int64, []event.Event) {
		var before []event.Event
		for _, id := range slices.Sorted(maps.Keys(c.viewContext)) {
			before = append(before, event.Event{Kind: event.KindNote, Text: c.viewContext[id]})
		}
		clear(c.viewContext)
		if c.scene.plan != nil { // a task does not inherit the last one's working note
			before = append(before, event.Event{Kind: event.KindPlan})
		}
		events = append(before, events...)
		return c.scene.seq() + int64(len(events)), events
	})
}

// Resume carries on with the last task: again after an error, or from where it
// stopped. Steps that have a result are not repeated.
func (a *Agent) Resume(ctx context.Context) error {
	s, err := a.current(ctx)
	if err != nil {
		return err
	}
	now := s.conversation.now()
	said, ok := now.lastSaid()
	if !ok {
		return a.fail("There is nothing to continue.", nil)
	}
	return a.beginTurn(s, func() (int64, []event.Event) {
		begun := slices.ContainsFunc(now.recent, func(e event.Event) bool { return e.Task == said.Task && e.Kind == event.KindReply })
		if !begun {
			return said.Task, nil
		}
		return said.Task, []event.Event{{Kind: event.KindNote, Text: prompt("resume") + a.account(&now, said.Task)}}
	})
}

// beginTurn stores the events that open gives, and runs the turn in the background.
func (a *Agent) beginTurn(s seat, open func() (task int64, events []event.Event)) error {
	k, c := a.kit.Load(), s.conversation
	if err := a.mayChat(k, s.role); err != nil {
		return err
	}
	a.mu.Lock()
	a.lastTurn[c.owner.id] = rand.Text()
	a.mu.Unlock()
	return c.do(func() error {
		if c.turn != nil {
			return a.fail(stillWorking, nil)
		}
		ctx, w, err := c.begin()
		if err != nil {
			return err
		}
		c.turn = w
		task, events := open()
		if err = c.record(task, events...); err != nil {
			c.turn = nil
			go c.finish(w)
			return err
		}
		c.publish()
		go func() {
			defer c.finish(w)
			t := &turn{agent: a, kit: k, seat: s, task: task}
			t.close(t.run(ctx))
		}()
		return nil
	})
}

func (a *Agent) mayChat(k *kit, r role) error {
	a.mu.Lock()
	chat := a.chatLocked(k, r)
	a.mu.Unlock()
	switch chat {
	case ChatNoModel:
		return k.models.Ready(k.model(r))
	case ChatForbidden:
		return a.fail("Chat is switched off in ${app}. Whoever holds the PIN can switch it on.", deck.Vars{"app": k.translate(k.app.Name)})
	}
	return nil
}

// Stop ends the turn and the calls that are running. What has happened stays in the log.
func (a *Agent) Stop() {
	if c := a.seated().conversation; c != nil {
		c.try(func() {
			for w := range c.work {
				w.stop()
			}
		})
	}
}
