package llm

import (
	"cmp"
	"context"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"agentforge/agent/event"
	"agentforge/internal/phrase"
	"agentforge/internal/settings"
)

// embedBatch is below every provider's limit on texts in a request.
const embedBatch = 64

// Embed returns a vector for each text, or [ErrNoModel] if the role
// "embedding" is not set. It never falls back, because the vectors of two
// models cannot be compared.
func (m *Models) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	chain := m.settings.Chain(settings.Embedding)
	if len(chain) == 0 {
		return nil, ErrNoModel
	}
	t, err := m.target(chain[0])
	if err != nil {
		return nil, err
	}
	var all [][]float32
	for batch := range slices.Chunk(texts, embedBatch) {
		err := m.retry(ctx, t, func() error {
			vectors, err := t.embed(ctx, batch)
			all = append(all, vectors...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (t *target) embed(ctx context.Context, texts []string) ([][]float32, error) {
	request := openai.EmbeddingRequestStrings{Model: openai.EmbeddingModel(t.name)}
	var estimate event.Usage
	for _, text := range texts {
		request.Input = append(request.Input, cmp.Or(text, " ")) // an empty one fails the batch
		estimate.Input += tokens(len(text))
	}
	settle, err := t.admit(ctx, estimate)
	if err != nil {
		return nil, err
	}
	var response openai.EmbeddingResponse
	err = t.exchange(ctx, func(x *exchange, client *openai.Client) (err error) {
		response, err = client.CreateEmbeddings(x.ctx, request)
		return err
	})
	if err != nil {
		settle(event.Usage{})
		return nil, err
	}
	settle(t.priced(event.Usage{Input: cmp.Or(max(response.Usage.PromptTokens, 0), estimate.Input)}))
	if len(response.Data) != len(texts) {
		return nil, &Error{Model: t.model, Why: phrase.Errorf("%s gave %d vectors for %d texts. Check that it is an embedding model.", t.model, len(response.Data), len(texts))}
	}
	// Stable, because some servers leave every index at 0.
	slices.SortStableFunc(response.Data, func(a, b openai.Embedding) int { return a.Index - b.Index })
	vectors := make([][]float32, len(texts))
	for i, item := range response.Data {
		vectors[i] = item.Embedding
	}
	return vectors, nil
}
