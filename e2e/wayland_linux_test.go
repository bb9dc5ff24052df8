package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
)

// Weston's own headless back end has no keyboard, so it runs on the test's X
// server, and passes that one's keys on. The app is not told of the X server.
func TestTheWindowOpensAndTakesKeysUnderWayland(t *testing.T) {
	if _, err := exec.LookPath("weston"); err != nil {
		t.Skip("weston is missing; build/test.sh installs it")
	}
	d, dir := diary(t)
	weston := d.Command("weston", "--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman", "--socket=wayland-1", "--no-config", "--idle-time=0")
	must(t, weston.Start())
	go weston.Wait() //nolint:errcheck // it is killed with the desktop
	screen := d.Run("xdotool", "search", "--sync", "--onlyvisible", "--class", "Weston Compositor")
	d.Until("Weston's socket", func() bool { _, err := os.Stat(d.Path("wayland-1")); return err == nil })

	x11 := d.Env
	d.Env = slices.DeleteFunc(slices.Clone(x11), func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })
	d.Env = append(append(d.Env, "WAYLAND_DISPLAY=wayland-1"), llmtest.New(t, llmtest.Say("Noted, under Wayland.")).Env()...)
	app := d.Start("run", dir)
	d.Env = x11

	d.Run("xdotool", "windowactivate", "--sync", screen)
	app.Wait(`document.hasFocus() && document.activeElement.matches("textarea")`)
	d.Run("xdotool", "type", "I saw a heron")
	app.Wait(`document.activeElement.value === "I saw a heron"`)
	d.Run("xdotool", "key", "Return")
	app.WaitText("Noted, under Wayland.")
	app.Stop()
}
