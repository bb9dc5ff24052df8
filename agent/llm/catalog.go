package llm

import (
	"context"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"agentforge/internal/settings"
)

// List returns the names of a provider's models, sorted, without the "provider/".
func (m *Models) List(ctx context.Context, provider string) (names []string, err error) {
	t, err := m.provider(provider)
	if err != nil {
		return nil, err
	}
	err = t.exchange(ctx, func(x *exchange, client *openai.Client) error {
		list, err := client.ListModels(x.ctx)
		for _, model := range list.Models {
			if t.endpoint.Kind == settings.Gemini {
				model.ID = strings.TrimPrefix(model.ID, "models/")
			}
			names = append(names, model.ID)
		}
		return err
	})
	slices.Sort(names)
	return slices.Compact(names), err
}
