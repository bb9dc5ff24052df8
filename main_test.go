package main

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"agentforge/apps"
	"agentforge/internal/settings"
	"agentforge/shell/check"
)

// A go:embed pattern must match something, so one is added only with the first
// app that needs it. This is the reminder.
func TestEveryAppFileIsBuiltIn(t *testing.T) {
	for _, pattern := range []string{"*.toml", "*.md", "*.json", "icon.*", "evals/*", "skills/*/*"} {
		names, _ := fs.Glob(os.DirFS("."), "apps/*/"+pattern)
		for _, name := range names {
			if _, err := fs.Stat(files, name); err != nil {
				t.Errorf("the go:embed line of main.go leaves out %s", name)
			}
		}
	}
}

func TestBuiltInAppsPassCheckAndHaveEvals(t *testing.T) {
	manifests, _ := fs.Glob(files, "apps/*/"+apps.ManifestFile)
	for _, manifest := range manifests {
		dir := path.Dir(manifest)
		if report := (check.Checker{Settings: settings.Default()}).Path(t.Context(), dir); len(report.Faults)+len(report.Warnings) > 0 {
			t.Errorf("%s: faults %q, warnings %q", dir, report.Faults, report.Warnings)
		}
		if evals, _ := fs.Glob(files, dir+"/evals/*.toml"); len(evals) == 0 {
			t.Errorf("%s has no evals", dir)
		}
	}
}
