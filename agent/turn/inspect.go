package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/agent/kit"
	"agentforge/agent/meter"
)

// An Inspection is what an app's author wants to see of the last request.
type Inspection struct {
	Request json.RawMessage `json:"request,omitempty"` // the exact body, if it is kept
	Budget  budget.Use      `json:"budget"`
	Turn    event.Usage     `json:"turn"`
	Today   event.Usage     `json:"today"` // over all apps
}

// An Inspector remembers the last request of any turn.
type Inspector struct {
	KeepsRequests bool

	mu      sync.Mutex
	request json.RawMessage
	budget  budget.Use
	tab     *meter.Tab
}

func (i *Inspector) note(edit func(*Inspector)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	edit(i)
}

// Inspect returns the last request, and what its turn and today have used.
func (i *Inspector) Inspect(ctx context.Context, k *kit.Kit) Inspection {
	today, err := k.Spending.On(ctx, time.Now())
	k.Warn("read today's usage", err)
	i.mu.Lock()
	defer i.mu.Unlock()
	return Inspection{i.request, i.budget, cmp.Or(i.tab, new(meter.Tab)).Total(), today}
}
