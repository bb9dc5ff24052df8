package screens

import (
	"path/filepath"

	"agentforge/apps/game-time-manager/internal/household"
)

type filesView struct {
	frame
	Files []fileRow `json:"files"`
	Back  int       `json:"back"`
}

type fileRow struct {
	Tool   string      `json:"tool"`
	Open   bool        `json:"open"`
	Icon   string      `json:"icon"`
	What   string      `json:"what"`
	About  string      `json:"about"`
	Button string      `json:"button"`
	Mode   string      `json:"mode"`
	File   string      `json:"file,omitempty"`
	Path   string      `json:"path,omitempty"`
	Data   *weekChoice `json:"data"`
}

type weekChoice struct {
	Back int `json:"back"`
}

func (filesView) card() string { return "report_files" }

// FilesPage offers the weekly page, the spreadsheet, backup and restore. Only the
// tool that is chosen asks for its path, as a card can have one input of that name.
func (v Viewer) FilesPage(chosen string, week Period, back int, folder string) View {
	today := string(v.Today())
	rows := []fileRow{{
		Tool: "print_week", Icon: "printer", File: "game-time-week-" + string(week.First) + ".html", Data: &weekChoice{back},
		What: v.Say("Weekly page"), Button: v.Say("Save and open"),
		About: v.Say("${week}, for every child. It opens in your browser, ready to print.", "week", v.periodName(week)),
	}, {
		Tool: "export_csv", Icon: "table", File: "game-time-" + today + ".csv",
		What: v.Say("Spreadsheet"), Button: v.Say("Save the spreadsheet"), About: v.Say("All the history, as a CSV file."),
	}, {
		Tool: "backup", Icon: "archive", File: "game-time-backup-" + today + ".json",
		What: v.Say("Backup"), Button: v.Say("Save a backup"), About: v.Say("The rules, games and history. It holds no PIN."),
	}, {
		Tool: "restore", Icon: "history", What: v.Say("Restore"), Button: v.Say("Restore a backup"),
		About: v.Say("Brings back a backup's rules and games, and adds its history. The PINs stay as they are."),
	}}
	for i := range rows {
		row := &rows[i]
		if row.Open, row.Mode = row.Tool == chosen, "open"; row.File != "" {
			row.Mode, row.Path = "save", filepath.Join(folder, row.File)
		}
	}
	return filesView{v.frame(tabs{Reports: open}, new(household.Child)), rows, back}
}
