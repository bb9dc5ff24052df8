package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/apps"
	"agentforge/internal/phrase"
	"agentforge/internal/tomlfile"
	"agentforge/shell/eval"
	"agentforge/shell/scenario"
)

type evalFlags struct {
	repeat  int
	minRate float64
	json    bool
	verbose bool
}

func (p Program) evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval APP [SCENARIO...]",
		Short: "Run an app's evals and print the pass rate",
		Long: "Run the scenarios in an app's evals/ folder against the configured model.\n" +
			"Each runs in a home of its own, so the app's real data is not touched.",
		Args:              takes("APP", "[SCENARIO...]"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			if flags.repeat < 1 || !(flags.minRate >= 0 && flags.minRate <= 100) {
				return misuse{errors.New("--repeat must be 1 or more, and --min from 0 to 100")}
			}
			return h.eval(ctx, args[0], args[1:], flags)
		}),
	}
	cmd.Flags().IntVar(&flags.repeat, "repeat", 1, "run each scenario this many times")
	cmd.Flags().Float64Var(&flags.minRate, "min", 100, "the lowest pass rate, in `PERCENT`, that counts as success")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print each result as a line of JSON")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "show the conversations")
	return cmd
}

func (h *host) eval(ctx context.Context, name string, only []string, flags evalFlags) error {
	if err := h.configure(commandLog); err != nil {
		return err
	}
	app, err := h.find(name)
	if err != nil {
		return err
	}
	scenarios, err := pick(app, only)
	if err != nil {
		return err
	}
	model := h.translate("no model")
	if slices.ContainsFunc(scenarios, scenario.Scenario.Speaks) {
		if err := llm.New(h.settings, h.log).Ready(app.Agent.Model); err != nil {
			return err
		}
		model = strings.Join(h.settings.Chain(app.Agent.Model), h.translate(", then "))
	}

	if err := h.mayEval(ctx, name); err != nil {
		return err
	}
	runner := eval.Runner{Config: h.config(app)}
	if flags.verbose {
		runner.Show = showEvent
	}
	var results []eval.Result
	for _, s := range slices.Repeat(scenarios, flags.repeat) {
		result, err := runner.Run(ctx, s)
		if err != nil {
			return err
		}
		if err := h.printResult(result, flags.json); err != nil {
			return err
		}
		results = append(results, result)
	}
	return h.summarize(results, model, flags)
}

// mayEval asks for the secret of [lock], since a scratch home would otherwise be
// a way round it to the model.
func (h *host) mayEval(ctx context.Context, app string) error {
	if h.settings.Lock.App == "" {
		return nil
	}
	a, done, err := h.open(ctx, app, opening{unlock: true})
	if err != nil {
		return err
	}
	defer done()
	if err := a.MayConfigure(ctx); err != nil {
		return phrase.Errorf("[lock] is on, so evals need its secret: %w", err)
	}
	return nil
}

// pick returns the named scenarios, or all of them.
func pick(app *apps.App, names []string) ([]scenario.Scenario, error) {
	all, err := scenario.LoadAll(app.FS)
	if err != nil {
		return nil, err
	} else if len(all) == 0 {
		return nil, phrase.Errorf("%s has no scenarios; add one as evals/NAME.toml in its folder", app.Name)
	}
	var known []string
	for _, s := range all {
		known = append(known, s.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, phrase.Errorf("there is no scenario %q; %s", name, tomlfile.Hint(name, known))
		}
	}
	return slices.DeleteFunc(all, func(s scenario.Scenario) bool { return len(names) > 0 && !slices.Contains(names, s.Name) }), nil
}

func showEvent(e event.Event) {
	switch e.Kind {
	case event.KindUser, event.KindReply, event.KindResult, event.KindNotice:
		if e.Text != "" {
			note("      %s: %s", e.Kind, e.Text)
		}
	case event.KindCall:
		note("      call: %s %s", e.Call.Tool, e.Call.Args)
	}
}

func (h *host) printResult(r eval.Result, asJSON bool) error {
	if asJSON {
		return printJSON(r)
	}
	verdict := h.translate("pass")
	if !r.Passed {
		verdict = h.translate("FAIL")
	}
	say("%s  %s (%.1f s)", verdict, r.Scenario, r.Seconds)
	for _, miss := range r.Why {
		say("      %s", h.tell(miss))
	}
	return nil
}

func (h *host) summarize(results []eval.Result, model string, flags evalFlags) error {
	var passed int
	var usage event.Usage
	for _, r := range results {
		if usage = usage.Plus(r.Usage); r.Passed {
			passed++
		}
	}
	rate := 100 * float64(passed) / float64(len(results))
	summary := fmt.Sprintf(h.translate("%d of %d passed (%.0f%%) with %s; %d tokens"), passed, len(results), rate, model, usage.Input+usage.Output)
	if usage.Cost > 0 {
		summary += fmt.Sprintf(", $%.4f", usage.Cost)
	}
	if flags.json {
		note("%s", summary)
	} else {
		say("%s", summary)
	}
	if rate < flags.minRate {
		return errReported
	}
	return nil
}
