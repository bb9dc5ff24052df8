package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

func TestAFormIsCheckedAndAConfirmationCanStopTheTask(t *testing.T) {
	t.Parallel()
	melt := llmtest.Call{Name: "mcp_vault_melt", Args: `{}`}
	model := llmtest.New(t, llmtest.Use("mcp_vault_survey", `{}`), llmtest.Step{Calls: []llmtest.Call{melt, melt}})
	d := windowtest.New(t)
	d.Env = append(d.Env, model.Env()...)
	app := d.Open("run", filepath.Join(windowtest.Root(), "e2e/testdata/vault"))
	app.Click("Allow")
	app.Say("Ask me, then melt it")

	app.Fill("Age", "4.5")
	app.Click("Send")
	app.WaitText("Age must be a whole number")
	app.Wait(`document.querySelector("dialog input[type=text]").value === "4.5"`)
	app.Fill("Age", "4")
	app.Click("Send")

	app.WaitText("Melts the gold.")
	app.WaitText("cannot be undone")
	if text := app.Text(); !strings.Contains(text, "Cancel") || strings.Contains(text, "Always allow") {
		t.Errorf("the confirmation says %s", text)
	}
	app.Click("Stop the task")
	app.WaitText("Stopped.")
	app.WaitGone("Melts the gold.")
}
