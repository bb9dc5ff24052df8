package shell

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agentforge/internal/home"
	"agentforge/internal/phrase"
)

const (
	// claimTimeout covers a first start that is still starting, or already ending.
	claimTimeout = 15 * time.Second
	claimRetry   = 50 * time.Millisecond
)

var errAlreadyOpen = errors.New("the app is already open")

// An instance is the right to be the one process that shows an app from a home.
type instance struct {
	lock   *flock.Flock
	knocks net.Listener
}

// instanceID names an app and home in a form that D-Bus, the registry and file
// systems all accept.
func instanceID(h home.Home, app string) string {
	sum := sha256.Sum256([]byte(h.AppData(app)))
	return fmt.Sprintf("agentforge-%x", sum[:4])
}

// claim returns errAlreadyOpen if another process holds the app, after asking
// it to show its window if raise is set.
func claim(ctx context.Context, h home.Home, app string, raise bool) (*instance, error) {
	socket := h.Socket(instanceID(h, app))
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	lock := flock.New(socket + ".lock")
	for {
		won, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, err
		case won:
			return listen(lock, socket)
		case !raise || knock(socket):
			return nil, errAlreadyOpen
		}
		select {
		case <-time.After(claimRetry):
		case <-ctx.Done():
			return nil, phrase.Errorf("%s is already open but does not answer; end it and try again", app)
		}
	}
}

func listen(lock *flock.Flock, socket string) (*instance, error) {
	// The lock proves that any socket here was left by a crash.
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, lock.Unlock())
	}
	knocks, err := net.Listen("unix", socket)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &instance{lock, knocks}, nil
}

// knock connects and says nothing, so a stranger on the socket can do no more
// than raise the window.
func knock(socket string) bool {
	conn, err := net.Dial("unix", socket)
	return err == nil && conn.Close() == nil
}

// answer calls raise for each later start, until ctx ends.
func (in *instance) answer(ctx context.Context, raise func()) {
	defer context.AfterFunc(ctx, func() { in.knocks.Close() })()
	for {
		conn, err := in.knocks.Accept()
		if err != nil {
			return
		}
		conn.Close()
		raise()
	}
}

func (in *instance) release() {
	in.knocks.Close()
	in.lock.Close()
}
