//go:build unix

package release

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAnotherFileThatRunsIsAReplacement(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agentforge")
	install := func(script string) {
		if err := os.WriteFile(path+".new", []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(path+".new", path); err != nil {
			t.Fatal(err)
		}
	}
	install("echo 1")
	running, err := os.Open(path) // as a process does, which keeps the next file from getting its inode
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	look, done := make(chan time.Time), make(chan bool)
	go func() { done <- replaced(t.Context(), path, look) }()
	// The second look is taken only once the first has found nothing.
	handsOver := func() bool {
		for range 3 {
			select {
			case look <- time.Time{}:
			case answer := <-done:
				return answer
			}
		}
		return false
	}

	if handsOver() {
		t.Fatal("it handed over to itself")
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)); err != nil || handsOver() {
		t.Fatal("it handed over to itself once touched", err)
	}
	if err := os.Remove(path); err != nil || handsOver() {
		t.Fatal("it handed over to a missing file", err)
	}
	if install("echo 'half writ"); handsOver() {
		t.Fatal("it handed over to a file that does not run")
	}
	if install("echo 2.0"); !handsOver() {
		t.Fatal("it did not hand over")
	}
}
