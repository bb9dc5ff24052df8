package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"agentforge/internal/settings"
)

// survey asks llama.cpp's server about its model. It never refuses tools: if
// the chat template has no place for them, it drops them without a word. It is
// asked each time, since it may have restarted with another model.
func (m *Models) survey(ctx context.Context, t *target) {
	if t.endpoint.Kind != settings.LlamaCpp {
		return
	}
	var props struct {
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
		Generation struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	err := t.exchange(ctx, func(x *exchange, _ *openai.Client) error {
		request, err := http.NewRequestWithContext(x.ctx, http.MethodGet, strings.TrimSuffix(t.endpoint.BaseURL, "/v1")+"/props", nil)
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+x.key)
		response, err := x.Do(request)
		if err != nil {
			return err
		}
		return errors.Join(json.NewDecoder(response.Body).Decode(&props), response.Body.Close())
	})
	if err != nil {
		return // an older server; if it is down, the request itself will say so
	}
	t.window = props.Generation.Window
	m.remember(t)
	t.noTools = t.noTools || props.Template.Tools != nil && !*props.Template.Tools
}
