// Package shareddata finds, for tests, the chess data that is kept beside the
// repository rather than in it.
package shareddata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a file or folder of ../shared/data/chess, or skips the test.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
	}
	path := filepath.Join(root, "..", "shared", "data", "chess", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("the test data is not beside this checkout: %v", err)
	}
	return path
}
