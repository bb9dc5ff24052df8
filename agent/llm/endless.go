package llm

import (
	"errors"

	"agentforge/internal/phrase"
)

// Limits on one reply, beside requests.timeout and requests.max_time.
const (
	maxResponse = 64 << 20
	// overrun is how many times max_tokens a reply may seem to hold, since its tokens are only estimated.
	overrun = 4
	// maxThought is the tokens allowed for reasoning, which some providers leave out of max_tokens.
	maxThought = 128 << 10
)

// Why an exchange was ended from this side. Asking again would meet the same, so none is retried.
var (
	errSilent  = errors.New("silent for too long")
	errTooSlow = errors.New("not finished in time")
	errTooLong = phrase.Errorf("the reply is larger than %d MiB", maxResponse>>20)
	errOverrun = errors.New("the reply went far past max_tokens")
)

// written is how much of one kind a model has sent. Keep-alives, in whatever form, add nothing to it.
type written struct{ pieces, bytes int }

func (w *written) add(bytes int) {
	if bytes > 0 {
		w.pieces, w.bytes = w.pieces+1, w.bytes+bytes
	}
}

func (w *written) tokens() int { return max(w.pieces, tokens(w.bytes)) }

func (d *draft) pieces() int { return d.answer.pieces + d.thought.pieces }

// overruns reports whether the server is plainly not holding the reply to its limit.
func (d *draft) overruns() bool {
	most := overrun * d.limit
	return d.limit > 0 && (d.answer.tokens() > most || d.thought.tokens() > most+maxThought)
}

// ended explains an exchange that met one of these limits, or gives nil.
func (x *exchange) ended(cause error) error {
	title, limits := x.endpoint.Title, x.settings.Requests
	switch {
	case errors.Is(cause, errSilent):
		return phrase.Errorf("%s sent nothing for %s. Try again; for a slow model, raise requests.timeout in settings.toml.", title, limits.Timeout)
	case errors.Is(cause, errTooSlow):
		return phrase.Errorf("%s had not finished after %s. For a slow model, raise requests.max_time in settings.toml.", title, x.maxTime())
	case errors.Is(cause, errTooLong), errors.Is(cause, errOverrun):
		return phrase.Errorf("%s did not stop: %v. Try again, or choose another model in Settings.", title, cause)
	}
	return nil
}
