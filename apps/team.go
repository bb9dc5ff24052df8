package apps

import (
	"errors"
	"strings"
)

// Team is the [team] table, which lets the model hand work to a planner, coders
// and a reviewer. Each prompt is a file's name in app.toml, and its text once loaded.
type Team struct {
	Planner  string `toml:"planner"`
	Coder    string `toml:"coder"`
	Reviewer string `toml:"reviewer"`

	Start  string   `toml:"start"`  // optional: called first; its text is the team's brief
	Read   string   `toml:"read"`   // takes path
	Write  string   `toml:"write"`  // takes path and content
	Checks []string `toml:"checks"` // the hard rules: each is given files, and fails if one is broken
	Review []string `toml:"review"` // tools that the reviewer may try the work with
	Finish string   `toml:"finish"` // optional: called once every task is accepted
	// Unfinished, if set, is called when a run ends any other way. It is given reason: refused, failed or stopped.
	Unfinished string `toml:"unfinished"`

	Rounds   int `toml:"rounds"`   // of review, for one task
	Parallel int `toml:"parallel"` // tasks at once
}

// On reports whether the app has a team.
func (t Team) On() bool { return t.Planner != "" }

func (a *App) readTeam() error {
	t := &a.Team
	if !a.file.Defined("team") {
		return nil
	}
	var faults []error
	for key, prompt := range map[string]*string{"planner": &t.Planner, "coder": &t.Coder, "reviewer": &t.Reviewer} {
		if *prompt == "" {
			faults = append(faults, a.fault("team."+key, "name this role's prompt, such as %q", key+".md"))
			continue
		}
		_, text, err := a.readText("team."+key, *prompt)
		if err == nil && strings.TrimSpace(text) == "" {
			err = a.fault("team."+key, "the prompt %q is empty", *prompt)
		}
		*prompt, faults = text, append(faults, err)
	}
	if t.Read == "" || t.Write == "" {
		faults = append(faults, a.fault("team", `name the tools that read and write a file, such as write = "files/write_file"`))
	}
	return errors.Join(faults...)
}
