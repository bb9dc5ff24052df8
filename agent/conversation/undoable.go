package conversation

import (
	"context"
	"fmt"
	"time"
)

// UndoKey names one of the conversation's tasks in its owner's journal.
func (c *Conversation) UndoKey(task int64) string { return fmt.Sprint(c.Now().ID, "/", task) }

// OfferUndo tells the front end which task Undo would take back.
func (c *Conversation) OfferUndo() {
	k := c.kit()
	key, err := k.Journal(c.owner.ID).Latest(context.WithoutCancel(c.life))
	k.Warn("find what can be undone", err)
	c.try(func() {
		var conversation, task int64
		if _, err := fmt.Sscanf(key, "%d/%d", &conversation, &task); key != "" && (err != nil || conversation != c.scene.ID) {
			task = -1
		}
		if c.undoable != task {
			c.undoable = task
			c.publish()
		}
	})
}

// tidy holds the journal to its limits.
func (c *Conversation) tidy() {
	k := c.kit()
	k.Warn("tidy what is kept for undo", k.Journal(c.owner.ID).Tidy(c.life))
	c.OfferUndo()
}

// tidyHourly is for an app that stays open for weeks.
func (c *Conversation) tidyHourly() {
	for {
		select {
		case <-time.After(time.Hour):
			c.tidy()
		case <-c.life.Done():
			return
		}
	}
}
