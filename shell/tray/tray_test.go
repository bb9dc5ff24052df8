package tray

import "testing"

func TestMenuTextIsNotTakenForAShortcut(t *testing.T) {
	for goos, want := range map[string]string{"linux": "a__b & c", "windows": "a_b && c", "darwin": "a_b & c"} {
		if got := menuLabel("a_b & c", goos); got != want {
			t.Errorf("%s: got %q, want %q", goos, got, want)
		}
	}
}
