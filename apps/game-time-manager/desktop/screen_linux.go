package desktop

import (
	"context"

	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/apps/game-time-manager/internal/x11"
)

type screen struct{ display x11.Display }

func (s *screen) close() { s.display.Close() }

func (s *screen) look(context.Context) (v view) {
	for _, w := range s.display.Windows() {
		if v.windows = append(v.windows, w.PID); w.Front {
			v.front = w.PID
		}
	}
	return v
}

func lockScreen(ctx context.Context) error { return service.LockScreenSaver(ctx) }
