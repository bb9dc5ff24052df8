package seat

import (
	"context"
	"errors"
	"strings"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/undo"
	"agentforge/internal/phrase"
)

// Undo takes back the task that [display.State.Undoable] named, and no other; 0
// stands for the last one. It asks before it overwrites anything that was edited
// since. It says what it did, and whether any file has changed.
func (s Seat) Undo(ctx context.Context, task int64) (done string, changed bool, err error) {
	defer s.Conversation.OfferUndo()
	journal, key := s.Kit.Journal(s.Conversation.Owner().ID), s.Conversation.UndoKey(task)
	if task <= 0 {
		if key, err = journal.Latest(ctx); err != nil {
			return "", false, err
		}
	}
	if done, err = s.rollBack(ctx, journal, key, task < 0); err != nil {
		_, partly := errors.AsType[*undo.Failure](err)
		return "", partly, s.explainUndo(err)
	}
	return done, true, s.Conversation.Append(0, event.Event{Kind: event.KindNotice, Text: done})
}

// rollBack runs a task's rollback once the user has agreed to all that is doubtful about it.
func (s Seat) rollBack(ctx context.Context, journal undo.Journal, task string, elsewhere bool) (done string, err error) {
	for agreed := ""; ; {
		lock, err := journal.Lock(ctx)
		if err != nil {
			return "", undo.Reason(err)
		}
		r, err := journal.Undo(ctx, task)
		if err != nil {
			return "", errors.Join(err, lock.Close())
		}
		q, refusal := s.doubts(r, elsewhere)
		if q.Text == agreed || q.Text == "" {
			err := r.Run(ctx)
			if lock.Close(); err != nil {
				return "", err
			}
			return s.undone(r)
		}
		// Others may change files while the question is open, so look again after it.
		lock.Close()
		if !s.Gate.Dialogs.Ask(ctx, q).Yes {
			return "", refusal
		}
		agreed = q.Text
	}
}

// doubts returns what to ask before a rollback, if anything, and what to say if the answer is no.
func (s Seat) doubts(r *undo.Rollback, elsewhere bool) (q display.Question, refusal error) {
	q = display.Question{Kind: display.AskApproval, Title: s.Kit.Say("Undo these changes?"), Confirm: true}
	refusal = phrase.New("Nothing was undone.")
	var says []string
	if elsewhere && len(r.Paths) > 0 {
		says = append(says, s.Kit.Say("The last changes were not made in this conversation: ${files}", "files", s.names(r.Paths)))
	}
	if len(r.Lost) > 0 {
		lost := s.names(r.Lost)
		says = append(says, s.Kit.Say("These are no longer where the task put them, so only the rest can be undone: ${files}", "files", lost))
		refusal = phrase.New("Nothing was undone, because these are no longer where the task put them: ${files}", "files", lost)
	}
	if len(r.Edited) > 0 {
		edited := s.names(r.Edited)
		q.Title, q.Permanent = s.Kit.Say("Overwrite later edits?"), true
		says = append(says, s.Kit.Say("These were changed after the task. Undoing it loses those changes: ${files}", "files", edited))
		refusal = phrase.New("Nothing was undone, because these were changed after the task: ${files}", "files", edited)
	}
	q.Text = strings.Join(says, "\n")
	return q, refusal
}

// undone says what a rollback did, and what it did not.
func (s Seat) undone(r *undo.Rollback) (string, error) {
	var says []string
	if len(r.Paths) > 0 {
		says = append(says, s.Kit.Say("The last task's changes were undone: ${files}", "files", s.names(r.Paths)))
	}
	if len(r.Lost) > 0 {
		says = append(says, s.Kit.Say("These could not be brought back: ${files}", "files", s.names(r.Lost)))
	}
	if len(r.Displaced) > 0 {
		says = append(says, s.Kit.Say("A newer folder was in the way, and is now called: ${files}", "files", s.names(r.Displaced)))
	}
	if len(says) == 0 {
		return "", phrase.New("There is nothing to undo in the last task.")
	}
	if r.Partial {
		says = append(says, s.Kit.Say("The step that could not be undone stays as it is."))
	}
	return strings.Join(says, "\n"), nil
}

func (s Seat) explainUndo(err error) error {
	if failure, ok := errors.AsType[*undo.Failure](err); ok {
		return phrase.New("Undo stopped at ${files}: ${reason}. Every file is whole, and you can undo again.", "files", s.names([]string{failure.Path}), "reason", undo.Reason(failure.Err))
	}
	if errors.Is(err, undo.ErrNothing) {
		return phrase.New("There is nothing to undo.")
	}
	return err
}

func (s Seat) names(paths []string) string { return undo.Names(s.Gate.Workspace(), paths) }
