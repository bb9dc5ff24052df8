package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentforge/agent"
	"agentforge/agent/llm"
	"agentforge/agent/team"
	"agentforge/apps"
	"agentforge/internal/phrase"
	"agentforge/internal/settings"
	"agentforge/internal/sqlite"
	"agentforge/internal/tomlfile"
	"agentforge/mcpx"
	"agentforge/shell/headless"
	"agentforge/shell/window"
)

// probeTimeout allows for a local model that has to load, or a first run of npx.
const probeTimeout = 2 * time.Minute

func (p Program) doctorCommand() *cobra.Command {
	var connect, selfTest bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what works on this machine and what to do about the rest",
		Long: "Look at the folders, settings, display, models and apps. Nothing is started or\n" +
			"sent without --connect. Having no model or no display is only a warning.",
		Args: takes(),
		RunE: p.action(func(ctx context.Context, h *host, _ []string) error {
			d := doctor{host: h, connect: connect}
			if selfTest {
				d.selfTest(ctx)
			} else {
				d.examine(ctx)
			}
			if d.failed {
				return errReported
			}
			return ctx.Err()
		}),
	}
	cmd.Flags().BoolVar(&connect, "connect", false, "also send each model a short request, and start each app's servers")
	cmd.Flags().BoolVar(&selfTest, "self-test", false, "instead, try a stand-in game, the window, the tray, sound and a login entry")
	return cmd
}

type doctor struct {
	*host
	connect bool
	failed  bool
}

func (d *doctor) line(verdict, topic, text string) {
	say("%s%s%s", pad(d.translate(verdict), 6), pad(d.translate(topic), 10), strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 16)))
}

// judge prints well if err is nil, and otherwise fails.
func (d *doctor) judge(topic, well string, err error) {
	if err == nil {
		d.line("ok", topic, well)
		return
	}
	d.failed = true
	d.line("FAIL", topic, d.tell(err))
}

func (d *doctor) examine(ctx context.Context) {
	d.judge("version", version(), nil)
	d.judge("data", d.home.Data, writable(d.home.Data))
	d.judge("logs", d.home.Logs(), writable(d.home.Logs()))
	if err := window.Check(ctx, d.language().Tag()); err != nil {
		d.line("warn", "window", d.tell(err))
	} else {
		d.judge("window", d.translate("a window can open"), nil)
	}
	err := d.configure(commandLog)
	if err == nil {
		_, err = d.find("")
	}
	d.judge("settings", d.home.Settings(), err)
	if d.settings == nil {
		d.settings = settings.Default()
		d.openLog(commandLog)
	} else {
		d.models(ctx)
		d.strays()
	}
	if err := phrase.Installed().Check(); err != nil {
		d.judge("language", "", err)
	}
	for _, id := range d.catalog.IDs() {
		d.app(ctx, id)
	}
}

func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

func (d *doctor) models(ctx context.Context) {
	models := llm.New(d.settings, d.log)
	err := models.Ready(settings.Orchestrator)
	if errors.Is(err, llm.ErrNoModel) {
		d.line("warn", "model", d.tell(err))
		return
	} else if err != nil {
		d.judge("model", "", err)
		return
	}
	for _, model := range d.settings.InUse() {
		switch unpriced := models.Unpriced(model); {
		case unpriced != nil && d.settings.Limits.DailyCost > 0:
			d.judge("model", "", unpriced)
		case !d.connect:
			d.judge("model", model+d.translate(" is set up; --connect tries it"), models.Ready(model))
		case !slices.Contains(d.settings.Models[settings.Embedding], model):
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			d.judge("model", model+d.translate(" answers"), models.Reach(ctx, model))
			cancel()
		}
	}
}

// strays names what the user has set that has no effect.
func (d *doctor) strays() {
	if info, err := os.Stat(".env"); err == nil && !info.IsDir() && d.home.EnvFile == "" {
		if own, err := os.Stat(filepath.Join(d.home.Config, ".env")); err != nil || !os.SameFile(info, own) {
			d.line("warn", "settings", d.translate("the .env in this folder is not read; --env-file .env would read it"))
		}
	}
	roles := append(settings.Roles(), team.Planner, team.Coder, team.Reviewer)
	all, _ := d.catalog.List() // each broken app gets a line of its own
	for _, app := range all {
		roles = slices.AppendSeq(roles, maps.Values(app.Models()))
	}
	for _, role := range slices.Sorted(maps.Keys(d.settings.Models)) {
		if near := tomlfile.Nearest(role, roles); near != "" && !slices.Contains(roles, role) {
			d.line("warn", "model", d.language().Sayf("no installed app asks for the role %q; did you mean %q?", role, near))
		}
	}
}

// appModels says why the models that an app picks or caps by itself would not be asked.
func (d *doctor) appModels(app *apps.App) (faults []error) {
	models := llm.New(d.settings, d.log)
	for _, role := range app.Models() {
		for _, model := range d.settings.Chain(role) {
			own := model == role
			if err := models.Unpriced(model); err != nil && (app.Agent.MaxTurnCost > 0 || own && d.settings.Limits.DailyCost > 0) {
				faults = append(faults, err)
			} else if failure, ok := errors.AsType[*llm.Error](models.Ready(model)); ok && own && failure.MissingKey {
				faults = append(faults, failure)
			}
		}
	}
	byText := func(a, b error) int { return strings.Compare(a.Error(), b.Error()) }
	slices.SortFunc(faults, byText)
	return slices.CompactFunc(faults, func(a, b error) bool { return byText(a, b) == 0 })
}

// damage reads through each of an app's databases.
func (d *doctor) damage(ctx context.Context, id string) (faults []error) {
	dir := d.home.AppData(id)
	names, _ := fs.Glob(os.DirFS(dir), "*.db") // the pattern is well formed
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := sqlite.VerifyFile(ctx, path); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	return faults
}

func (d *doctor) app(ctx context.Context, id string) {
	app, err := d.catalog.Find(id)
	if err != nil {
		d.judge("app", "", fmt.Errorf("%s: %w", id, err))
		return
	}
	report := d.checker().App(ctx, app)
	var tools string
	if faults := slices.Concat(report.Faults, report.Lacks, d.appModels(app), d.damage(ctx, id)); len(faults) > 0 {
		err = errors.Join(faults...)
	} else if d.connect {
		tools, err = d.countTools(ctx, app)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", id, err)
	}
	d.judge("app", id+" "+cmp.Or(app.Version, d.translate("(no version)"))+tools, err)
	for _, warning := range report.Warnings {
		d.line("warn", "app", id+": "+d.tell(warning))
	}
}

func (d *doctor) countTools(ctx context.Context, app *apps.App) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	a, err := agent.Open(ctx, d.config(app))
	if err != nil {
		return "", err
	}
	go headless.Attend(a, d.terminal(false, "").answer)
	// The list of tools may come from a cache, which would prove nothing.
	for _, server := range a.Kit().States() {
		if server.State != mcpx.Disabled {
			err = errors.Join(err, a.RestartServer(ctx, server.Name))
		}
	}
	var tools []mcpx.Tool
	if err == nil {
		tools, err = a.Kit().Tools(ctx)
	}
	return fmt.Sprintf(d.translate(", %d tools"), len(tools)), errors.Join(err, a.Close())
}
