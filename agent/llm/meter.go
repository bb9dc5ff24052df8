package llm

import (
	"cmp"
	"context"
	"slices"

	"agentforge/agent/event"
	"agentforge/internal/phrase"
	"agentforge/internal/settings"
)

// A Meter stands before every request that may cost something: each attempt at
// each model, and each batch of embeddings.
type Meter interface {
	// Admit refuses a request, or returns the function to call once with what it used.
	Admit(context.Context, Quote) (settle func(event.Usage), err error)
}

// A Quote is what is known of a request before it is made.
type Quote struct {
	Model    string
	Most     event.Usage // an estimate, with the longest reply that is asked for
	Unpriced error       // what to set, if its cost will not be known
}

// bytesPerToken estimates usage that a provider does not report, so that caps still hold.
const bytesPerToken = 4

func tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

func (t *target) admit(ctx context.Context, most event.Usage) (settle func(event.Usage), err error) {
	if t.meter == nil {
		return func(event.Usage) {}, nil
	}
	return t.meter.Admit(ctx, Quote{Model: t.model, Most: t.priced(most), Unpriced: t.unpriced()})
}

// Unpriced says what to set if the cost of a "provider/model" will not be known.
// It contacts nothing.
func (m *Models) Unpriced(model string) error {
	t, err := m.target(model)
	if err != nil {
		return nil //nolint:nilerr // a model that cannot be asked costs nothing
	}
	return t.unpriced()
}

func (t *target) unpriced() error {
	o, kind := t.options, t.endpoint.Kind
	embeds := slices.Contains(t.settings.Chain(settings.Embedding), t.model)
	switch {
	case o.InputPrice != nil && (o.OutputPrice != nil || embeds):
	case kind == settings.Ollama, kind == settings.LMStudio, kind == settings.LlamaCpp: // these send no bill
	case kind == settings.OpenRouter && !t.noCost && !embeds: // it reports the cost of each reply
	default:
		return phrase.Errorf("a limit on cost is set, but %s has no price. Enter it in Settings, or set input_price and output_price under [model_options.%q] in settings.toml (0 for a free model)", t.model, t.model)
	}
	return nil
}

// priced prefers the user's prices to the provider's figure.
func (t *target) priced(u event.Usage) event.Usage {
	o, free := t.options, new(0.0)
	u.Cached, u.Cost = max(min(u.Cached, u.Input), 0), max(u.Cost, 0)
	if input, output := *cmp.Or(o.InputPrice, free), *cmp.Or(o.OutputPrice, free); input > 0 || output > 0 {
		u.Cost = (float64(u.Input-u.Cached)*input + float64(u.Cached)*cmp.Or(o.CachedPrice, input) + float64(u.Output)*output) / 1e6
	}
	return u
}

// used is the provider's count of a reply, whole or broken off, with an estimate
// for each figure that it left out.
func (d *draft) used(sent int) event.Usage {
	u := d.usage
	if u.Input <= 0 {
		u.Input = tokens(sent)
	}
	if u.Output <= 0 {
		u.Output = tokens(d.answer.bytes + d.thought.bytes)
	}
	return u
}

// size is about how many bytes of text a request sends.
func (r Request) size() (bytes int) {
	for _, m := range r.Messages {
		bytes += len(m.Text)
		for _, c := range m.Calls {
			bytes += len(c.Args)
		}
	}
	for _, t := range r.Tools {
		bytes += len(t.Description) + len(t.Schema)
	}
	return bytes
}
