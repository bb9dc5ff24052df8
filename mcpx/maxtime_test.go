package mcpx_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"agentforge/mcpx"
)

func TestProgressKeepsACallAliveForAnHourAndNoLonger(t *testing.T) {
	withDefaults(t, "in-process", mcpx.Host{}, func(t *testing.T, h *mcpx.Hub) {
		wantText(t, say(t, h, "work", `{"seconds":3500}`), "done")
		began := time.Now()
		err := try(t, h, "work", `{"seconds":4000}`)
		if !errors.Is(err, mcpx.ErrTimeout) || !strings.Contains(err.Error(), "mcp.max_time") || time.Since(began) != time.Hour {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
		time.Sleep(time.Hour) // the tool takes no notice of being cancelled
	})
}
