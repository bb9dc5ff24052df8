package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentforge/harness/windowtest"
	"agentforge/mcpx/contract"
)

// running lists the processes of a desktop whose command line holds text.
func running(d *windowtest.Desktop, text string) []int {
	return slices.DeleteFunc(d.Processes(), func(pid int) bool {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // it may just have ended
		return !strings.Contains(string(line), text)
	})
}

func waitWebviewFreed(d *windowtest.Desktop, app *windowtest.App) {
	app.WaitClosed()
	d.Until("the webview's process to end", func() bool { return len(running(d, "WebKitWebProcess")) == 0 })
}

func TestTrayShowsTheStatusAndHoldsTheWindow(t *testing.T) {
	n := newNotebook(t)
	tray := n.Tray()
	app := n.open()

	n.setStatus(contract.Status{Text: "3 notes <b>"})
	n.Until("the tooltip", func() bool { return tray.Tooltip() == "Notebook\n3 notes <b>" }) // in its title, which is never markup
	n.Until("the menu's status line", func() bool { return tray.Menu()["3 notes <b>"] != 0 })

	app.Click("Unlock")
	enterPIN(app, pin)
	app.WaitText("Owner")
	app.Close()
	waitWebviewFreed(n.Desktop, app)
	tray.Choose("Open")
	app.WaitText("Your notes")
	if strings.Contains(app.Text(), "Owner") {
		t.Error("closing the window left the role unlocked")
	}

	app.Minimise()
	waitWebviewFreed(n.Desktop, app)
	tray.Click()
	app.WaitOpen()

	app.Close()
	app.WaitClosed()
	n.setStatus(contract.Status{Text: "Look", Attention: "1"})
	app.WaitOpen()
}

func TestQuitAsksForTheSecret(t *testing.T) {
	n := newNotebook(t)
	tray := n.Tray()
	app := n.open()
	app.Close()
	waitWebviewFreed(n.Desktop, app)

	tray.Choose("Quit")
	app.WaitOpen()
	enterPIN(app, "0000")
	app.WaitText("That is not the PIN.")
	app.Click("Cancel")
	app.Click("Add a note")
	app.WaitText("Saved note 1")

	tray.Choose("Quit")
	enterPIN(app, pin)
	if code := app.WaitExit(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	n.Until("its server to end", func() bool { return len(running(n.Desktop, "relay")) == 0 })
}

func TestSecondStartBringsBackTheWindowWithNoTray(t *testing.T) {
	n := newNotebook(t)
	app := n.open()
	for _, putAway := range []func(){app.Minimise, app.Close} {
		putAway()
		app.WaitClosed()
		n.Run("agentforge", "run", n.dir)
		app.WaitOpen()
	}
	if starts := n.starts.Load(); starts != 1 {
		t.Errorf("the server was started %d times", starts)
	}
}

func TestStartAtLoginFollowsTheStatusAndStartsHidden(t *testing.T) {
	n := newNotebook(t)
	tray := n.Tray()
	app := n.open()
	entries := func() []string {
		paths, _ := filepath.Glob(n.Path(".config/autostart/*.desktop")) // the pattern is well formed
		return paths
	}
	n.setStatus(contract.Status{Text: "On", Autostart: new(true)})
	n.Until("an autostart entry", func() bool { return len(entries()) == 1 })
	app.Stop()

	_, line, _ := strings.Cut(read(t, entries()[0]), "Exec=")
	line, _, _ = strings.Cut(line, "\n")
	if want := fmt.Sprintf(" run %s --hidden --home %s", n.dir, n.Home); !strings.HasSuffix(line, want) {
		t.Fatalf("the entry runs %q, want it to end %q", line, want)
	}
	app = n.Start(strings.Fields(line)[1:]...)
	n.Until("the icon", func() bool { return tray.Tooltip() == "Notebook\nOn" })
	if app.Visible() {
		t.Error("a hidden start opened a window")
	}
	n.setStatus(contract.Status{Autostart: new(false)})
	n.Until("the entry to go", func() bool { return len(entries()) == 0 })
}

func TestOtherAppsOpenInProcessesOfTheirOwn(t *testing.T) {
	n := newNotebook(t)
	tray := n.Tray()
	app := n.open()
	for _, name := range []string{"Diary", "Recipes"} {
		n.Write(name+"/prompt.md", "Help.")
		n.Run("agentforge", "install", filepath.Dir(n.Write(name+"/app.toml", fmt.Sprintf("name = %q", name))))
	}
	opened := func(title string) func() bool {
		return func() bool { return n.Command("xdotool", "search", "--onlyvisible", "--name", title).Run() == nil }
	}
	tray.Choose("Diary")
	n.Until("the app chosen in the tray", opened("Diary"))
	app.Click("Notebook")
	app.Click("Recipes")
	n.Until("the app chosen in the window", opened("Recipes"))

	app.Stop()
	others := running(n.Desktop, "agentforge\x00run")
	if len(others) != 2 {
		t.Fatalf("after the first app quit, these run: %v", others)
	}
	if env := read(t, fmt.Sprintf("/proc/%d/environ", others[0])); strings.Contains(env, "GDK_BACKEND") {
		t.Errorf("a child inherited the window's variables: %q", env)
	}
}

func TestTheHostOutlivesItsWindowAndLoadsNoGUILibrary(t *testing.T) {
	n := newNotebook(t)
	tray := n.Tray()
	app := n.open()
	app.Click("Unlock")
	enterPIN(app, pin)
	app.WaitText("Owner")
	loaded := func(pid int) bool {
		return regexp.MustCompile(`libgtk|libwebkit|libX11|libglib`).MatchString(read(t, fmt.Sprintf("/proc/%d/maps", pid)))
	}
	if loaded(app.PID()) || !loaded(app.WindowPID()) {
		t.Errorf("GUI libraries in the host: %t, and in the window's process: %t", loaded(app.PID()), loaded(app.WindowPID()))
	}

	if driver := regexp.MustCompile(`libEGL_\w+|libLLVM`).FindString(read(t, fmt.Sprintf("/proc/%d/maps", app.WindowPID()))); driver != "" {
		t.Errorf("the window's process draws without a GPU, yet loaded %s", driver)
	}

	for _, victim := range []func() int{app.WindowPID, func() int { return running(n.Desktop, "WebKitWebProcess")[0] }} {
		n.Run("kill", "-9", fmt.Sprint(victim()))
		waitWebviewFreed(n.Desktop, app)
		tray.Choose("Open")
		app.WaitText("Your notes")
	}
	if strings.Contains(app.Text(), "Owner") || n.starts.Load() != 1 {
		t.Errorf("after a crash the server was started %d times, and the page says %s", n.starts.Load(), app.Text())
	}

	n.Run("kill", "-9", fmt.Sprint(app.PID()))
	n.Until("the window to go with its host", func() bool { return len(running(n.Desktop, "\x00window\x00")) == 0 })
}

func TestAnotherAppsStartAtLoginReplacesNothing(t *testing.T) {
	n := newNotebook(t)
	n.Run("cp", "-r", n.dir, n.Path("second"))
	n.setStatus(contract.Status{Text: "On", Autostart: new(true)})
	for i, dir := range []string{n.dir, n.Path("second")} {
		app := n.Open("run", dir)
		app.Click("Allow")
		n.Until("an entry for "+dir, func() bool {
			entries, _ := filepath.Glob(n.Path(".config/autostart/*.desktop")) // the pattern is well formed
			return len(entries) == i+1
		})
		app.Stop()
	}
}
