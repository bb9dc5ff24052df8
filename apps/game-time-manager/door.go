package gametime

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// A door is the socket of an account's own guard. Only one guard can hold it.
// It can be put back if it is deleted, or the host would start a second guard.
type door struct {
	path string

	mu       sync.Mutex
	lock     *flock.Flock
	listener *net.UnixListener
	file     os.FileInfo
	closed   bool
}

func openDoor(path string) (*door, error) {
	d := &door{path: path}
	return d, d.openLocked()
}

func (d *door) openLocked() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	d.lock = flock.New(d.path + ".lock")
	if mine, err := d.lock.TryLock(); err != nil {
		return err
	} else if !mine {
		return fmt.Errorf("the guard is already running on %s", d.path)
	}
	_ = os.Remove(d.path) // left by a crash; if it stays, listening says so
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.path, Net: "unix"})
	if err != nil {
		return errors.Join(err, d.lock.Close())
	}
	listener.SetUnlinkOnClose(false) // by then the name may be another guard's
	d.listener = listener
	d.file, err = os.Lstat(d.path)
	return err
}

// mend listens afresh if the socket's file is no longer this guard's.
func (d *door) mend() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if file, err := os.Lstat(d.path); d.closed || err == nil && os.SameFile(file, d.file) {
		return nil
	}
	_, _ = d.listener.Close(), d.lock.Close()
	return d.openLocked()
}

func (d *door) current() *net.UnixListener {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.listener
}

func (d *door) Accept() (net.Conn, error) {
	for {
		listener := d.current()
		if conn, err := listener.Accept(); err == nil || listener == d.current() {
			return conn, err
		}
	}
}

func (d *door) Addr() net.Addr { return d.current().Addr() }

func (d *door) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	return errors.Join(d.listener.Close(), d.lock.Close())
}
