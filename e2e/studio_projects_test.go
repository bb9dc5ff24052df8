package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// A sitesmith is a workshop whose projects are one heading each.
type sitesmith struct {
	*workshop
	*windowtest.Desktop
	t *testing.T
}

func newSitesmith(t *testing.T) sitesmith {
	w := newWorkshop(t)
	w.plan = `{"tasks":[{"title":"Welcome","files":["` + hero + `"],"criteria":["It has a heading"]}]}`
	d, _ := w.open(t)
	return sitesmith{w, d, t}
}

func (s sitesmith) willDraw(title string) {
	s.plant("analyst", "", llmtest.Say(`{"title":"`+title+`","sections":["HeroSection"]}`))
}

func (s sitesmith) willWrite(heading string) {
	s.plant("coder", "Welcome", writes(hero, "export default () => <h1>"+heading+"</h1>;"))
}

// willRetitle has the studio amend the blueprint, and then run the team if build is set.
func (s sitesmith) willRetitle(title string, build bool) {
	s.willDraw(title)
	steps := []llmtest.Step{llmtest.Use("mcp_studio_analyze_project_requirement", `{"description":"A new title","amend":true}`)}
	if build {
		steps = append(steps, llmtest.Use("run_team", `{"goal":"Change the heading"}`))
	}
	s.plant("studio", "", steps...)
}

// build makes a project in a new conversation, from the command line.
func (s sitesmith) build(title, heading string) {
	s.willDraw(title)
	s.willWrite(heading)
	s.Run("agentforge", "ask", "studio", "--new", "A site for "+title)
	s.Run("agentforge", "ask", "studio", "Build it", "--yes")
}

// agrees fails unless Preview, Overview and a press of Export all have one version.
func (s sitesmith) agrees(app *windowtest.App, title, heading string) {
	s.t.Helper()
	app.Click("Preview")
	app.Frame("#root h1").Wait(fmt.Sprintf("document.body.innerText.trim() === %q", heading))
	app.Click("Overview")
	app.WaitText("Built and checked")
	app.WaitGone("not built yet")
	app.Wait(fmt.Sprintf(`user.text().split("\n").includes(%q)`, title))
	folder := s.t.TempDir()
	app.Fill("Export into this folder", folder)
	app.Click("Export")
	app.WaitText("Exported to " + folder)
	scripts, _ := filepath.Glob(filepath.Join(folder, "*", "site", "site.js"))
	if len(scripts) != 1 || !strings.Contains(read(s.t, scripts[0]), heading) {
		s.t.Errorf("the export %v lacks %q", scripts, heading)
	}
}

func TestPreviewOverviewAndExportShowTheVersionThatIsKept(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.build("Lantern", "Fresh bread")
	app := s.Open("run", "studio")
	change := func(title, heading string) {
		s.willRetitle(title, true)
		s.willWrite(heading)
		app.Say("Call it " + title)
		app.WaitText("Keep this as the new version of Lantern?")
		app.Frame("#root h1").Wait(fmt.Sprintf("document.body.textContent.includes(%q)", heading))
	}

	change("Refused", "Stale bread")
	app.Click("Don’t allow")
	app.WaitText("The team did not finish")
	s.agrees(app, "Lantern", "Fresh bread")

	change("Candle", "Warm bread")
	app.Frame("#root h1").Wait(`document.body.textContent.includes("A draft")`)
	app.Click("Allow once")
	app.WaitText("The team finished")
	s.agrees(app, "Candle", "Warm bread")

	app.Click("Undo")
	app.WaitText("undone")
	s.agrees(app, "Lantern", "Fresh bread")
	app.Restart()
	s.agrees(app, "Lantern", "Fresh bread")
}

func TestAStoppedChangeIsOutOfSightAndGoesOnInItsOwnProject(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.build("Garage", "New tyres")
	s.build("Lantern", "Fresh bread")
	app := s.Open("run", "studio")
	s.willWrite("Warm bread")
	s.plant("reviewer", "Welcome", llmtest.Step{Wait: make(chan struct{})})
	app.Say("Change the heading")
	s.Until("the reviewer to begin", func() bool { return s.sat("reviewer", "Welcome") == 3 })
	app.Click("Stop")
	app.WaitText("Stopped.")
	app.Click("Preview")
	app.Frame("#root h1").Wait(`document.body.innerText.trim() === "Fresh bread"`)

	app.Click("Continue")
	app.WaitText("Keep this as the new version of Lantern?")
	app.Click("Allow once")
	app.WaitGone("Keep this as")
	s.agrees(app, "Lantern", "Warm bread")
}

func TestAConversationHasItsOwnProject(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.build("Lantern", "Fresh bread")
	s.build("Garage", "New tyres")
	if out, _ := s.Command("agentforge", "ask", "studio", "--new", "Change the heading", "--yes").CombinedOutput(); !strings.Contains(string(out), "Open one of these first") {
		t.Errorf("a conversation with no project was given one of two:\n%s", out)
	}

	app := s.Open("run", "studio")
	app.Click("Past conversations")
	app.Click("A site for Lantern")
	s.willWrite("Warm bread")
	app.Say("Change the heading")
	app.WaitText("Keep this as the new version of Lantern?")
	app.Click("Allow once")
	app.WaitGone("Keep this as")
	s.agrees(app, "Lantern", "Warm bread")

	app.Click("Past conversations")
	app.Click("A site for Garage")
	s.agrees(app, "Garage", "New tyres")
}

func TestTheBlueprintsFormLosesAndGuessesNothing(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.build("Lantern", "Fresh bread")
	s.willDraw("Lantern")
	app := s.Open("run", "studio")
	app.Say("Another bakery")
	app.WaitText("Lantern (2)")

	app.Click("Change the blueprint")
	app.Wait(`![...document.querySelectorAll("button")].some(b => b.innerText.trim() === "Build it" && b.offsetParent)`) // it would drop what is typed
	app.Fill("Language", "Elvish please")
	app.Click("Save the blueprint")
	app.WaitText("is not a language that Studio knows")
	app.Fill("Language", "Français")
	app.Click("Save the blueprint")
	app.WaitText("The blueprint is saved")
	app.Click("Change the blueprint")
	app.Wait(`[...document.querySelectorAll("input")].some(i => i.value === "fr")`)
	app.Click("Cancel")

	s.willWrite("Pain frais")
	app.Click("Build it")
	app.WaitText("Keep this as the new version of Lantern (2)?")
	app.Click("Allow once")
	app.WaitGone("Keep this as")
	s.agrees(app, "Lantern (2)", "Pain frais")
	s.willRetitle("Bougie", false)
	app.Say("Call it Bougie")
	app.WaitText("Changes that are not built yet")
	app.Click("Drop the changes")
	app.WaitText("Drop these changes to the blueprint of Lantern (2)?")
	app.Click("Drop the changes")
	app.WaitGone("Drop these")
	s.agrees(app, "Lantern (2)", "Pain frais")
}

func TestAnExportReplacesNothingAndIsMadeOnce(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.build("Lantern", "Fresh bread")
	file, edited := s.Write("out/lantern", "mine"), s.Path("out/lantern-2/site/site.js")
	export := func(folder, want string) {
		t.Helper()
		if out := s.Run("agentforge", "call", "studio", "export", fmt.Sprintf(`{"folder":%q}`, folder)); !strings.Contains(out, s.Path(want)+`"`) {
			t.Errorf("an export to %s gave %s, not %s", folder, out, want)
		}
	}
	export(s.Path("out"), "out/lantern-2")
	export(s.Path("out"), "out/lantern-2")
	export(` "~/out/" `, "out/lantern-2")
	must(t, os.WriteFile(edited, []byte("edited"), 0o600))
	export(s.Path("out"), "out/lantern-3")
	if read(t, file) != "mine" || read(t, edited) != "edited" {
		t.Error("an export overwrote a file")
	}
}

func TestInstallingAgainAsksBeforeItLosesEdits(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	s.blueprint = `{"projectTitle":"Verb Trainer","kind":"app","pages":[{"title":"Quiz"}]}`
	s.plan = `{"tasks":[{"title":"App","files":["app.toml","prompt.md"],"criteria":["It quizzes"]}]}`
	s.Run("agentforge", "ask", "studio", "A quiz")
	s.Run("agentforge", "ask", "studio", "Build it", "--yes")
	s.Run("agentforge", "call", "studio", "install_app")
	s.plant("coder", "App", writes("app.toml", s.sources["app.toml"], "prompt.md", "Be kind."))
	s.Run("agentforge", "ask", "studio", "Change the tone", "--yes")
	s.Run("agentforge", "call", "studio", "install_app")

	prompt := filepath.Join(s.Home, "apps", "verb-trainer", "prompt.md")
	must(t, os.WriteFile(prompt, []byte("My own words."), 0o600))
	if err := s.Command("agentforge", "call", "studio", "install_app").Run(); err == nil || read(t, prompt) != "My own words." {
		t.Errorf("the edit was replaced unasked (%v)", err)
	}
	if s.Run("agentforge", "call", "studio", "install_app", "--yes"); read(t, prompt) != "Be kind." {
		t.Error("it was not replaced when that was confirmed")
	}
}

// The first release stored these: a site with a change that was not kept, and one that was never built.
func TestTheFirstReleasesProjectsOpen(t *testing.T) {
	t.Parallel()
	s := newSitesmith(t)
	stored, err := txtar.ParseFile(filepath.Join("testdata", "studio", "first-release.txtar"))
	must(t, err)
	must(t, txtar.Write(stored, s.Home))
	app := s.Open("run", "studio")
	app.WaitText("Garage")
	app.Click("Open")
	app.Click("Overview")
	app.WaitText("Changes that are not built yet")
	app.WaitText("Candle")
	app.Click("Preview")
	app.Frame("#root h1").WaitText("Fresh bread")

	s.willWrite("Warm bread")
	app.Say("Build it")
	app.Click("Allow once")
	app.WaitText("The team finished")
	s.agrees(app, "Candle", "Warm bread")
}
