//go:build unix

package standin

import (
	"os"
	"os/signal"
	"syscall"
)

// listen calls asked for each SIGTERM.
func listen(ready, asked func()) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	ready()
	for range signals {
		asked()
	}
	return nil
}
