package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
)

// dialogs puts questions to the user and waits for the answers.
type dialogs struct {
	feed    *feed
	waiting sync.Map // a question's ID → chan Answer
}

// ask shows q until it is answered. If ctx ends first, the answer is no.
func (d *dialogs) ask(ctx context.Context, q Question) Answer {
	if ctx.Err() != nil {
		return Answer{}
	}
	q.ID = rand.Text()
	answered := make(chan Answer, 1)
	d.waiting.Store(q.ID, answered)
	defer d.waiting.Delete(q.ID)
	d.feed.change(func(s *State) { s.Questions = append(slices.Clip(s.Questions), q) })
	defer d.withdraw(q.ID)
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
		return Answer{}
	}
}

func (d *dialogs) withdraw(id string) {
	d.feed.change(func(s *State) {
		s.Questions = slices.DeleteFunc(slices.Clone(s.Questions), func(q Question) bool { return q.ID == id })
	})
}

// Answer closes one of [State.Questions].
func (a *Agent) Answer(id string, answer Answer) error {
	waiter, _ := a.dialogs.waiting.LoadAndDelete(id)
	answered, ok := waiter.(chan Answer)
	if !ok {
		return errors.New("that question is no longer open")
	}
	a.dialogs.withdraw(id)
	answered <- answer
	return nil
}
