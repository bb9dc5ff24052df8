package mcpx

import (
	"context"
	"errors"
	"testing"
)

// unnoticed is a context whose end a waiting caller has not woken up to yet.
type unnoticed struct{ context.Context }

func (unnoticed) Done() <-chan struct{} { return nil }

func TestAnAnswerAfterTheEndOfACallDoesNotOvertakeIt(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	answer, err := detached(unnoticed{ctx}, func() (string, error) {
		stop()
		return "the tool failed: context canceled", nil
	})
	if answer != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v; want no answer and the context's error", answer, err)
	}
}
