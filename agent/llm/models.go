package llm

import (
	"context"
	"errors"
	"iter"
	"log/slog"

	"agentforge/internal/settings"
)

// ErrNoModel means that nothing is set up.
var ErrNoModel = errors.New("no model is set up")

// An Error is a model's failure.
type Error struct {
	Model                             string
	Status, Window                    int
	Overflow, MissingKey, Unreachable bool
	Message                           string
}

func (e *Error) Error() string { return e.Message }

// Models is the user's models.
type Models struct{}

func New(*settings.Settings, *slog.Logger) *Models { return &Models{} }
func (m *Models) Stream(ctx context.Context, role string, r Request) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) { yield(Chunk{}, ErrNoModel) }
}
func (m *Models) Complete(ctx context.Context, role string, r Request) (*Reply, error) {
	return nil, ErrNoModel
}
func (m *Models) Ready(role string) error { return ErrNoModel }
func (m *Models) Window(role string) int  { return 0 }
func (m *Models) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return nil, ErrNoModel
}
func (m *Models) List(ctx context.Context, provider string) ([]string, error) { return nil, ErrNoModel }
func (m *Models) Test(ctx context.Context, model string) error                { return ErrNoModel }
