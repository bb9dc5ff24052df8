package desktop

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/service"
)

const frontProcess = `tell application "System Events" to return unix id of first process whose frontmost is true`

// screen looks only every few seconds, because each look starts a program.
type screen struct {
	last view
	next time.Time
}

func (*screen) close() {}

func (s *screen) look(ctx context.Context) view {
	if time.Now().Before(s.next) {
		return s.last
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var v view
	if out, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-e", frontProcess).Output(); err == nil {
		v.front, _ = strconv.Atoi(strings.TrimSpace(string(out)))
		v.windows = []int{v.front}
	}
	s.last, s.next = v, time.Now().Add(3*time.Second)
	return v
}

func lockScreen(ctx context.Context) error { return service.Lock(ctx, service.Self()) }
