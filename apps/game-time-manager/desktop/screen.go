package desktop

import (
	"context"

	"agentforge/apps/game-time-manager/internal/service"
)

// A view is what is on the screen now. Its title is matched and then dropped.
type view struct {
	away, seesLock bool

	windows    []int // the processes with a visible window
	allWindows bool  // no window is missing from them
	front      int   // the process with the foreground window
	title      string
	seesTitles bool
}

func (v *view) notePresence(ctx context.Context) {
	presence := service.PresenceOf(ctx, service.Self())
	v.away, v.seesLock = presence == service.Away, presence != service.Unknown
}
