package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/notify"
)

const (
	appName      = "Game Time"
	alertTimeout = 25 * time.Second
)

// alerts shows and sounds notices. It opens no window, so it takes no focus.
type alerts struct {
	dir      string
	language string
	mu       sync.Mutex // one chime at a time
}

// deliver sounds the chime even when the notification fails, and the reverse.
// They are apart because Windows mutes toasts during a game.
func (a *alerts) deliver(ctx context.Context, notices ...link.Notice) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, alertTimeout)
	defer cancel()
	urgent := slices.ContainsFunc(notices, func(n link.Notice) bool { return n.Urgent })
	heard := make(chan error, 1)
	go func() {
		err := a.sound(ctx, urgent)
		speak(ctx, a.language, notices[len(notices)-1])
		heard <- err
	}()
	var errs []error
	if err := a.show(ctx, notices); err != nil {
		errs = append(errs, fmt.Errorf("no notification: %w", err))
	}
	if err := <-heard; err != nil {
		errs = append(errs, fmt.Errorf("no sound: %w", err))
	}
	return errors.Join(errs...)
}

func (*alerts) show(ctx context.Context, notices []link.Notice) (err error) {
	for _, n := range notices {
		err = errors.Join(err, notify.Note{From: appName, Title: n.Title, Body: n.Body, Urgent: n.Urgent}.Show(ctx))
	}
	return err
}

func (a *alerts) sound(ctx context.Context, urgent bool) error {
	name, notes := "chime.wav", []float64{659.25, 880} // E5, A5
	if urgent {
		name, notes = "urgent.wav", []float64{1046.5, 880, 698.46, 1046.5, 880, 698.46} // C6, A5, F5, twice
	}
	file, wav := filepath.Join(a.dir, name), chime(notes)
	// It is written only when wrong, so that a full disk does not silence it.
	if info, err := os.Stat(file); err != nil || info.Size() != int64(len(wav)) {
		if err := os.WriteFile(file, wav, 0o600); err != nil {
			return err
		}
	}
	return play(ctx, file)
}
