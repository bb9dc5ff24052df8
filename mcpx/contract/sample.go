package contract

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A Question is what a tool asks of the host's model.
type Question struct {
	Role      string // the model role that the server would like, such as "summary"
	System    string
	MaxTokens int
	Said      []string // by the server and the model in turn, the server first
}

// Sample asks the host's model from within a tool's call, and returns the words of its reply.
func Sample(ctx context.Context, q Question) (string, error) {
	params := mcp.CreateMessageParams{
		SystemPrompt: q.System, MaxTokens: q.MaxTokens,
		ModelPreferences: &mcp.ModelPreferences{Hints: []mcp.ModelHint{{Name: q.Role}}},
	}
	for i, text := range q.Said {
		speaker := [...]mcp.Role{mcp.RoleUser, mcp.RoleAssistant}[i%2]
		params.Messages = append(params.Messages, mcp.SamplingMessage{Role: speaker, Content: mcp.NewTextContent(text)})
	}
	//nolint:staticcheck // the newest protocol deprecates sampling, yet a server has no other way to the user's model
	answer, err := server.ServerFromContext(ctx).RequestSampling(ctx, mcp.CreateMessageRequest{CreateMessageParams: params})
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(mcp.GetTextFromContent(answer.Content)), nil
}
