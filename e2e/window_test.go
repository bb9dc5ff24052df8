package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// diary makes an app that is only a prompt, and returns its folder.
func diary(t *testing.T) (*windowtest.Desktop, string) {
	t.Parallel()
	d := windowtest.New(t)
	d.Write("diary/prompt.md", "You keep a diary.")
	return d, filepath.Dir(d.Write("diary/app.toml", `name = "Diary"`))
}

func choosePath(d *windowtest.Desktop, title, path string) { answerDialog(d, title, path, "alt+o") }
func saveAs(d *windowtest.Desktop, title, path string)     { answerDialog(d, title, path, "alt+s") }

// answerDialog types a path into the OS's file dialog. It presses the button by the button's own key,
// because one Return too many would reach the page, and send the message or the form.
func answerDialog(d *windowtest.Desktop, title, path, button string) {
	dialog := d.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", title)
	d.Run("xdotool", "windowactivate", "--sync", dialog, "key", "ctrl+l", "ctrl+a", "type", path)
	d.Until("the dialog to close", func() bool {
		_ = d.Command("xdotool", "key", button).Run() // the dialog ignores it while it is still completing the path
		return d.Command("xdotool", "search", "--onlyvisible", "--name", title).Run() != nil
	})
}

func TestConversationSurvivesARestartAndCanBeTakenOut(t *testing.T) {
	d, dir := diary(t)
	model := llmtest.New(t, llmtest.Say("Noted: **a heron**. See [more](https://example.com/heron)."), llmtest.Say("A heron, you said."))
	opened := d.Path("opened")
	d.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > "+opened)
	d.Env = append(append(d.Env, model.Env()...), "PATH="+d.Path("bin")+":"+os.Getenv("PATH"))
	app := d.Open("run", dir)
	app.Say("I saw a heron 苍鹭")
	app.WaitText("Noted: a heron.")

	app.Restart()
	app.WaitText("I saw a heron 苍鹭")
	app.Click("Copy")
	d.Until("the clipboard", func() bool {
		copied, _ := d.Command("xclip", "-o", "-selection", "clipboard").Output() // it fails while that is empty
		return strings.Contains(string(copied), "heron")
	})
	app.Eval(`document.querySelector("a[href*=heron]").click()`, nil)
	d.Until("the browser", func() bool {
		link, _ := os.ReadFile(opened)
		return string(link) == "https://example.com/heron\n"
	})
	app.Say("What did I see?")
	app.WaitText("A heron, you said.")
	if !model.Requests()[1].Contains("苍鹭") {
		t.Error("the model was not sent the conversation from before the restart")
	}

	app.Click("Past conversations")
	app.Click("Export")
	saveAs(d, "Export", d.Path("heron.md"))
	d.Until("the export", func() bool {
		text, _ := os.ReadFile(d.Path("heron.md"))
		return strings.Contains(string(text), "A heron, you said.")
	})

	app.Close()
	if code := app.WaitExit(); code != 0 {
		t.Errorf("closing an app with no minimize_to_tray: exit code %d", code)
	}
}

func TestBrowseFillsInAPathAndNeverHoldsUpQuitting(t *testing.T) {
	n := newNotebook(t)
	app := n.open()
	app.Click("Browse")
	choosePath(n.Desktop, "Attachment", n.dir+"/prompt.md")
	app.Wait(`[...document.querySelectorAll("input")].some((input) => input.value.endsWith("/notebook/prompt.md"))`)

	app.Click("Browse")
	n.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Attachment")
	app.Stop()
}

func TestCommandsRunOnlyOnceAgreedTo(t *testing.T) {
	n := newNotebook(t)
	app := n.Open("run", n.dir)
	app.WaitText("relay " + n.Path("notes.sock"))
	if n.starts.Load() != 0 {
		t.Fatal("the server started before the user agreed")
	}
	app.Click("Allow")
	app.WaitText("Your notes")

	app.Restart()
	app.Click("Add a note")
	app.WaitText("Saved note 1")

	n.writeConfig(t, "notes", "extra")
	before := n.starts.Load()
	app.Restart()
	app.WaitText("extra")
	app.Click("Don’t allow")
	app.WaitGone("Don’t allow")
	if n.starts.Load() != before {
		t.Error("changed commands ran without agreement")
	}
}

func TestDevReloadsTheFolderAndEditedServers(t *testing.T) {
	n := newNotebook(t)
	model := llmtest.New(t, llmtest.Say("Arr."))
	n.Env = append(n.Env, model.Env()...)
	app := n.open("--dev")
	manifest := read(t, n.dir+"/app.toml")

	n.Write("notebook/app.toml", strings.Replace(manifest, "[window]", "[window]\nwidht = 1", 1))
	n.Until("the mistake to be named", func() bool { return strings.Contains(app.Output(), "app.toml:4") })

	n.Write("notebook/prompt.md", "You are a pirate.")
	n.Write("notebook/app.toml", strings.Replace(manifest, "Notebook", "Logbook", 1))
	app.WaitText("Logbook")
	app.Say("Hello")
	app.WaitText("Arr.")
	if system := model.Requests()[0].System(); !strings.Contains(system, "pirate") {
		t.Errorf("the model got the old prompt: %s", system)
	}

	before := n.starts.Load()
	n.Write("notebook/server.py", "# edited")
	n.Until("the server to restart", func() bool { return n.starts.Load() > before })
	app.Click("Add a note")
	app.WaitText("Saved note 1")
}

func TestAStartFromAnIconSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	d := windowtest.New(t)
	notices := d.Notifications()
	d.Write("agentforge/settings.toml", "thme = \"dark\"")
	code := d.Start().WaitExit()
	d.Until("a notification", func() bool { return len(notices.Shown()) > 0 })
	if shown := notices.Shown()[0]; code != 1 || !strings.Contains(shown, `settings.toml:1: unknown key "thme"`) {
		t.Errorf("it exited with %d, and showed %q", code, shown)
	}
}

func TestWindowOpensWithNoSessionBus(t *testing.T) {
	d, dir := diary(t)
	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+d.Path("no-such-bus"))
	app := d.Open("run", dir)
	app.WaitText("Diary")
	app.Stop()
}

func TestOnlyTheWindowNeedsADisplayAndWebKit(t *testing.T) {
	d, dir := diary(t)
	noWebKit := "LD_LIBRARY_PATH=" + filepath.Dir(d.Write("lib/libwebkit2gtk-4.1.so.0", "not a library"))
	for variable, want := range map[string]string{
		"DISPLAY=": "there is no display",
		"DISPLAY=" + d.Path("no-such-socket") + ":0": "does not answer",
		noWebKit: "apt install libwebkit2gtk-4.1-0",
	} {
		cmd := d.Command("agentforge", "run", dir)
		cmd.Env = append(cmd.Env, variable)
		out, err := cmd.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v: %s", variable, err, out)
		}
	}
	d.Env = append(append(d.Env, llmtest.New(t, llmtest.Say("Dear diary")).Env()...), "DISPLAY=", noWebKit)
	if reply := d.Run("agentforge", "ask", dir, "Hello"); reply != "Dear diary" {
		t.Errorf("ask printed %q", reply)
	}
}
