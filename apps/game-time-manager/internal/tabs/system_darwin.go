package tabs

import (
	"context"
	"fmt"

	"github.com/shirou/gopsutil/v4/process"

	"agentforge/apps/game-time-manager/internal/games"
)

// system is the AXUIElement interface, which answers only with the Accessibility permission.
type system struct {
	isBrowser func(program string) bool
	names     map[int32]string // of every process: its browser, or ""
}

func (s *system) windows(ctx context.Context) (found []window) {
	pids, _ := process.PidsWithContext(ctx) // with none, nothing is seen
	if loadAX(); s.isBrowser == nil {
		s.isBrowser = games.Browsers()
	}
	names := map[int32]string{}
	for _, pid := range pids {
		name, known := s.names[pid]
		if !known && s.isBrowser(games.ProgramOf(int(pid))) {
			name = games.Process{Path: games.ProgramOf(int(pid))}.Name()
			// Chromium builds its pages' trees for the first of these, and Firefox for the second.
			_, _ = application(pid).set("AXManualAccessibility"), application(pid).set("AXEnhancedUserInterface")
		}
		if names[pid] = name; name != "" {
			found = append(found, windowsOf(pid, name)...)
		}
	}
	s.names = names
	return found
}

func windowsOf(pid int32, browser string) (found []window) {
	if !ax.IsTrusted() {
		return []window{{id: fmt.Sprint(pid), pid: int(pid), browser: browser}} // so that the parent is told
	}
	app := application(pid)
	for _, w := range app.list("AXWindows") {
		found = append(found, window{
			id: w.id(), pid: int(pid), browser: browser, title: w.text("AXTitle"), root: w,
			hidden: w.flag("AXMinimized") || app.flag("AXHidden"), front: app.flag("AXFrontmost") && w.flag("AXMain"),
			putAway: func() error { return w.set("AXMinimized") },
		})
	}
	return found
}

func (*system) close() {}
