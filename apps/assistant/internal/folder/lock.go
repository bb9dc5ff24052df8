package folder

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"agentforge/internal/home"
)

// A Lock makes changes take turns, so that two edits of one file never start
// from the same text. It holds across this user's apps and processes, unless
// their home cannot be written to.
type Lock struct {
	mu   sync.Mutex
	file *flock.Flock
}

// Lock waits for the turn.
func (l *Lock) Lock() {
	l.mu.Lock()
	if h, err := home.Find(); err == nil && os.MkdirAll(h.Data, 0o700) == nil {
		l.file = flock.New(filepath.Join(h.Data, ".files.lock"))
		_ = l.file.Lock() // without it, changes still take turns within the process
	}
}

// Unlock ends the turn.
func (l *Lock) Unlock() {
	if l.file != nil {
		l.file.Close()
	}
	l.mu.Unlock()
}
