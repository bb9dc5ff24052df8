package release

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentforge/internal/atomicfile"
)

func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "version" { // otherwise it stands for a release that runs
		m.Run()
	}
}

func TestOnlyAnotherFileThatRunsIsAReplacement(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agentforge.exe")
	whole, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	install := func(program []byte) {
		if err := atomicfile.Write(path, program, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	install(whole)
	// A process holds its file, which keeps the next from getting its identity.
	if err := os.Link(path, path+".running"); err != nil {
		t.Fatal(err)
	}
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
	if install(whole[:30]); handsOver() {
		t.Fatal("it handed over to a file that does not run")
	}
	if install(whole); !handsOver() {
		t.Fatal("it did not hand over")
	}
}
