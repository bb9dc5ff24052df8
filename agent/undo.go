package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/undo"
	"agentforge/internal/deck"
)

func (a *Agent) journal(k *kit, owner string) undo.Journal {
	return undo.Journal{DB: a.store.DB(), Owner: owner, Keep: k.app.Agent.UndoTasks}
}

// undoKey names a conversation's task in the journal.
func undoKey(conversation, task int64) string { return fmt.Sprint(conversation, "/", task) }

// offerUndo tells the front end which task Undo would take back.
func (c *conversation) offerUndo() {
	a := c.agent
	key, err := a.journal(a.kit.Load(), c.owner.id).Latest(context.WithoutCancel(c.life))
	a.warn("find what can be undone", err)
	c.try(func() {
		var conversation, task int64
		if _, err := fmt.Sscanf(key, "%d/%d", &conversation, &task); key != "" && (err != nil || conversation != c.scene.id) {
			task = -1
		}
		if c.undoable != task {
			c.undoable = task
			c.publish()
		}
	})
}

// snapshot keeps the paths that a call will change, and returns what to run
// after it. If they cannot be kept, the call goes on only if the user agrees;
// otherwise the change is empty.
func (a *Agent) snapshot(ctx context.Context, k *kit, c call, paths []string) (change event.Change, settle func()) {
	if len(paths) == 0 {
		if !c.tool.ReadOnly && c.tool.Server != "" {
			change = event.Permanent
			if c.tool.Additive {
				change = event.Added
			}
		}
		return change, func() {}
	}
	journal := a.journal(k, c.owner)
	if err := journal.Before(ctx, c.task, paths); err != nil {
		q := Question{
			Kind: AskApproval, Title: c.tool.Title, Permanent: true,
			Text: a.say("No copy could be kept, so this cannot be undone: ${reason}", deck.Vars{"reason": err}),
		}
		if a.dialogs.ask(ctx, q).Yes {
			change = event.Permanent
		}
		return change, func() {}
	}
	return event.Undoable, func() { a.warn("finish a snapshot", journal.After(context.WithoutCancel(ctx), c.task, paths)) }
}

// Undo takes back the changes of the user's last task, and says what it did. It
// asks before it overwrites anything that was edited since.
func (a *Agent) Undo(ctx context.Context) (string, error) {
	s, err := a.current(ctx)
	if err != nil {
		return "", err
	}
	if a.State().Busy {
		return "", a.fail(stillWorking, nil)
	}
	defer s.conversation.offerUndo()
	rollback, err := a.journal(a.kit.Load(), s.conversation.owner.id).Last(ctx)
	if errors.Is(err, undo.ErrNothing) {
		return "", a.fail("There is nothing to undo.", nil)
	} else if err != nil {
		return "", err
	}
	if len(rollback.Edited) > 0 {
		q := Question{
			Kind: AskApproval, Title: a.say("Overwrite later edits?", nil), Permanent: true,
			Text: a.say("These were changed after the task. Undoing it loses those changes: ${files}", deck.Vars{"files": a.names(rollback.Edited)}),
		}
		if !a.dialogs.ask(ctx, q).Yes {
			return "", a.fail("Nothing was undone, because these were changed after the task: ${files}", deck.Vars{"files": a.names(rollback.Edited)})
		}
	}
	if err := rollback.Run(ctx); err != nil {
		return "", err
	}
	done := a.say("The last task's changes were undone: ${files}", deck.Vars{"files": a.names(rollback.Paths)})
	return done, s.conversation.append(0, event.Event{Kind: event.KindNotice, Text: done})
}

// names lists paths for a person: the first few, and from the workspace where they are in it.
func (a *Agent) names(paths []string) string {
	const most = 12
	var names []string
	for _, path := range paths[:min(most, len(paths))] {
		if rel, err := filepath.Rel(a.State().Workspace, path); err == nil && filepath.IsLocal(rel) {
			path = rel
		}
		names = append(names, path)
	}
	if len(paths) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
