package desktop

import (
	"context"
	"slices"

	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
)

type screen struct{}

func (*screen) close() {}

func (*screen) look(context.Context) view {
	v := view{allWindows: true, front: games.WindowOf(windows.GetForegroundWindow()).PID}
	for w := range games.Windows {
		if !w.Cloaked() && !slices.Contains(v.windows, w.PID) {
			v.windows = append(v.windows, w.PID)
		}
	}
	return v
}

func lockScreen(context.Context) error {
	if ok, _, err := user32.NewProc("LockWorkStation").Call(); ok == 0 {
		return err
	}
	return nil
}
