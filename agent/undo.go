package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/undo"
	"agentforge/internal/atomicfile"
	"agentforge/internal/deck"
)

func (a *Agent) journal(k *kit, owner string) undo.Journal {
	return undo.Journal{DB: a.store.DB(), Dir: a.config.Home.AppData(k.app.ID), Owner: owner, Keep: k.app.Agent.UndoTasks}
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

// tidy holds the journal to its limits.
func (c *conversation) tidy() {
	a := c.agent
	a.warn("tidy what is kept for undo", a.journal(a.kit.Load(), c.owner.id).Tidy(c.life))
	c.offerUndo()
}

// tidyHourly is for an app that stays open for weeks.
func (c *conversation) tidyHourly() {
	for {
		select {
		case <-time.After(time.Hour):
			c.tidy()
		case <-c.life.Done():
			return
		}
	}
}

// Undo takes back the last task that changed files, and says what it did.
func (a *Agent) Undo(ctx context.Context) (string, error) { return a.UndoTask(ctx, 0) }

// UndoTask takes back the task that [State.Undoable] named, and no other; 0
// stands for the last one. It asks before it overwrites anything that was edited since.
func (a *Agent) UndoTask(ctx context.Context, task int64) (string, error) {
	s, err := a.current(ctx)
	if err != nil {
		return "", err
	}
	if a.State().Busy {
		return "", a.fail(stillWorking, nil)
	}
	defer s.conversation.offerUndo()
	journal, key := a.journal(a.kit.Load(), s.conversation.owner.id), undoKey(s.conversation.now().id, task)
	if task <= 0 {
		if key, err = journal.Latest(ctx); err != nil {
			return "", err
		}
	}
	done, err := a.rollBack(ctx, journal, key, task < 0)
	if _, partly := errors.AsType[*undo.Failure](err); err == nil || partly {
		a.greet(s) // the app's screen may show what is no longer so
	}
	if err != nil {
		return "", a.explainUndo(err)
	}
	return done, s.conversation.append(0, event.Event{Kind: event.KindNotice, Text: done})
}

// rollBack runs a task's rollback once the user has agreed to all that is doubtful about it.
func (a *Agent) rollBack(ctx context.Context, journal undo.Journal, task string, elsewhere bool) (done string, err error) {
	for agreed := ""; ; {
		lock, err := journal.Lock(ctx)
		if err != nil {
			return "", errors.New(a.reason(err))
		}
		r, err := journal.Undo(ctx, task)
		if err != nil {
			return "", errors.Join(err, lock.Close())
		}
		q, refusal := a.doubts(r, elsewhere)
		if q.Text == agreed || q.Text == "" {
			err := r.Run(ctx)
			if lock.Close(); err != nil {
				return "", err
			}
			return a.undone(r)
		}
		// Others may change files while the question is open, so look again after it.
		lock.Close()
		if !a.dialogs.ask(ctx, q).Yes {
			return "", refusal
		}
		agreed = q.Text
	}
}

// doubts returns what to ask before a rollback, if anything, and what to say if the answer is no.
func (a *Agent) doubts(r *undo.Rollback, elsewhere bool) (q Question, refusal error) {
	q = Question{Kind: AskApproval, Title: a.say("Undo these changes?", nil), Confirm: true}
	refusal = a.fail("Nothing was undone.", nil)
	var says []string
	if elsewhere && len(r.Paths) > 0 {
		says = append(says, a.say("The last changes were not made in this conversation: ${files}", deck.Vars{"files": a.names(r.Paths)}))
	}
	if len(r.Lost) > 0 {
		lost := deck.Vars{"files": a.names(r.Lost)}
		says = append(says, a.say("These are no longer where the task put them, so only the rest can be undone: ${files}", lost))
		refusal = a.fail("Nothing was undone, because these are no longer where the task put them: ${files}", lost)
	}
	if len(r.Edited) > 0 {
		edited := deck.Vars{"files": a.names(r.Edited)}
		q.Title, q.Permanent = a.say("Overwrite later edits?", nil), true
		says = append(says, a.say("These were changed after the task. Undoing it loses those changes: ${files}", edited))
		refusal = a.fail("Nothing was undone, because these were changed after the task: ${files}", edited)
	}
	q.Text = strings.Join(says, "\n")
	return q, refusal
}

// undone says what a rollback did, and what it did not.
func (a *Agent) undone(r *undo.Rollback) (string, error) {
	var says []string
	if len(r.Paths) > 0 {
		says = append(says, a.say("The last task's changes were undone: ${files}", deck.Vars{"files": a.names(r.Paths)}))
	}
	if len(r.Lost) > 0 {
		says = append(says, a.say("These could not be brought back: ${files}", deck.Vars{"files": a.names(r.Lost)}))
	}
	if len(r.Displaced) > 0 {
		says = append(says, a.say("A newer folder was in the way, and is now called: ${files}", deck.Vars{"files": a.names(r.Displaced)}))
	}
	if len(says) == 0 {
		return "", a.fail("There is nothing to undo in the last task.", nil)
	}
	if r.Partial {
		says = append(says, a.say("The step that could not be undone stays as it is.", nil))
	}
	return strings.Join(says, "\n"), nil
}

func (a *Agent) explainUndo(err error) error {
	if failure, ok := errors.AsType[*undo.Failure](err); ok {
		return a.fail("Undo stopped at ${files}: ${reason}. Every file is whole, and you can undo again.",
			deck.Vars{"files": a.names([]string{failure.Path}), "reason": a.reason(failure.Err)})
	}
	if errors.Is(err, undo.ErrNothing) {
		return a.fail("There is nothing to undo.", nil)
	}
	return err
}

// reason words a failure of the file system without the paths of the product's own.
func (a *Agent) reason(err error) string {
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case atomicfile.DiskFull(err):
		return a.say("the disk is full", nil)
	case errors.Is(err, fs.ErrPermission):
		return a.say("it is in use, or this account has no permission", nil)
	case ok:
		return a.sayError(errno)
	}
	return a.sayError(err)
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
