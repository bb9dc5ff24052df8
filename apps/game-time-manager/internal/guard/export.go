package guard

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/atomicfile"
	"agentforge/mcpx/contract"
)

type pathArgs struct {
	Path string `json:"path"`
}

type savedReply struct {
	reply
	Path string `json:"path"`
}

func allTime() period { return period{first: "0000-01-01", last: "9999-12-31"} }

// filesPage offers the weekly page, the spreadsheet, backup and restore. Only the
// one that is Open asks for its path, as a card can have one input of that name.
func (c *call) filesPage(args struct {
	Open string
	Back int
}) (reply, error) {
	today := rules.DateOf(c.now())
	week, err := periodOf("week", today, args.Back)
	if err != nil {
		return reply{}, err
	}
	var rows []vars
	add := func(tool, icon, file, what, about, button string) vars {
		row := vars{
			"tool": tool, "open": tool == args.Open, "icon": icon, "mode": "open",
			"what": c.say(what, nil), "about": c.say(about, vars{"week": c.periodName(week)}), "button": c.say(button, nil),
		}
		if file != "" {
			row["mode"], row["file"], row["path"] = "save", file, filepath.Join(documentsOf(c.from.account), file)
		}
		rows = append(rows, row)
		return row
	}
	add("print_week", "printer", "game-time-week-"+string(week.first)+".html", phrase("Weekly page"),
		phrase("${week}, for every child. It opens in your browser, ready to print."), phrase("Save and open"))["data"] = vars{"back": args.Back}
	add("export_csv", "table", "game-time-"+string(today)+".csv", phrase("Spreadsheet"), phrase("All the history, as a CSV file."), phrase("Save the spreadsheet"))
	add("backup", "archive", "game-time-backup-"+string(today)+".json", phrase("Backup"), phrase("The rules, games and history. It holds no PIN."), phrase("Save a backup"))
	add("restore", "history", "", phrase("Restore"),
		phrase("Brings back a backup's rules and games, and adds its history. The PINs stay as they are."), phrase("Restore a backup"))
	data := c.frame("reports", &ledger.Child{})
	data["files"], data["back"] = rows, args.Back
	return c.show("report_files", data)
}

// documentsOf returns an account's Documents folder, or else its home.
func documentsOf(account string) string {
	u, err := user.LookupId(account)
	if err != nil {
		return ""
	}
	documents := filepath.Join(u.HomeDir, "Documents")
	if _, err := os.Stat(documents); err != nil {
		return u.HomeDir
	}
	return documents
}

func (c *call) exportCSV(args pathArgs) (savedReply, error) {
	h, err := c.history(allTime(), c.everyone())
	if err != nil {
		return savedReply{}, err
	}
	sheet := bytes.NewBufferString("\ufeff") // without it Excel misreads names that are not ASCII
	w := csv.NewWriter(sheet)
	w.UseCRLF = true
	header := []string{"date", "time", "child", "kind", "game", "minutes", "detail"}
	if err := w.WriteAll(append([][]string{header}, c.sheetRows(h)...)); err != nil {
		return savedReply{}, err
	}
	return c.saveFile(args.Path, ".csv", sheet.Bytes())
}

func (c *call) sheetRows(h ledger.History) (rows [][]string) {
	add := func(date rules.Date, clock, childID, kind, game string, length time.Duration, detail string) {
		name, amount := "", ""
		if child := withID(c.everyone(), childID); child != nil {
			name = child.Name
		}
		if length != 0 {
			amount = strconv.FormatFloat(length.Minutes(), 'f', 1, 64)
		}
		rows = append(rows, []string{string(date), clock, asText(name), kind, asText(c.gameName(game)), amount, asText(detail)})
	}
	for _, d := range h.Days {
		add(d.Date, "", d.Child, "day_total", "", d.Tally.Used, "")
		if d.Tally.Earned > 0 {
			add(d.Date, "", d.Child, "earned", "", d.Tally.Earned, "")
		}
		for _, topic := range slices.Sorted(maps.Keys(d.Tally.Marks)) {
			s := d.Tally.Marks[topic]
			add(d.Date, "", d.Child, "quiz", "", 0, c.say("${topic}: ${right} of ${asked} right", vars{"topic": c.topic(topic), "right": s.Right, "asked": s.Asked}))
		}
	}
	for _, s := range h.Spans {
		add(s.Day, s.From.In(c.zone).Format(time.TimeOnly), s.Child, "play", s.Game, s.To.Sub(s.From), "")
	}
	for _, e := range h.Entries {
		add(rules.DateOf(e.At), e.At.Format(time.TimeOnly), e.Child, string(e.Kind), e.Game, e.Length, c.tell(e))
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	return rows
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(cell string) string {
	if start := strings.TrimSpace(cell); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}

// savesFile makes a handler of a method that saves a file. Its preview asks before one is replaced.
func savesFile[Args any](extension string, method func(*call, Args) (savedReply, error)) handler {
	preview := func(c *call, args struct {
		Path string
		Back int
	},
	) (contract.Preview, error) {
		path, err := savedAs(args.Path, extension)
		if err != nil {
			return contract.Preview{}, err
		}
		var old os.FileInfo
		c.unlocked(func() {
			_ = service.As(c.from.account, func() (err error) { old, err = os.Lstat(path); return err }) // saving will say what is wrong
		})
		if old == nil || old.IsDir() {
			return contract.Preview{Summary: c.say("A new file is saved as ${path}.", vars{"path": path})}, nil
		}
		summary := c.say("${path} already exists, from ${when}. Saving replaces it.", vars{"path": path, "when": c.stamp(old.ModTime())})
		return contract.Preview{Summary: summary, Confirm: true, Permanent: true, Verb: c.say("Replace", nil)}, nil
	}
	return handler{answers(method).run, answers(preview).run}
}

// savedAs adds the extension if it is missing, which keeps a slip from replacing some other kind of file.
func savedAs(path, extension string) (string, error) {
	path, err := fullPath(path)
	if err == nil && !strings.EqualFold(filepath.Ext(path), extension) {
		path += extension
	}
	return path, err
}

// saveFile writes a whole file or none, with the caller's rights.
func (c *call) saveFile(path, extension string, data []byte) (savedReply, error) {
	path, err := savedAs(path, extension)
	if err != nil {
		return savedReply{}, err
	}
	c.unlocked(func() { err = service.As(c.from.account, func() error { return atomicfile.Write(path, data, 0o600) }) })
	if err != nil {
		return savedReply{}, refuse("${path} could not be saved (${why}). Choose another folder.", vars{"path": path, "why": causeOf(err)})
	}
	return savedReply{message(c.say("Saved as ${path}", vars{"path": path})), path}, nil
}

func fullPath(path string) (string, error) {
	if path = strings.Trim(strings.TrimSpace(path), `"`); !filepath.IsAbs(path) {
		return "", refuse("“${path}” is not a full path. Use Browse to choose the file.", vars{"path": path})
	}
	return filepath.Clean(path), nil
}

// causeOf leaves out the name of the temporary file.
func causeOf(err error) string { return cmp.Or(errors.Unwrap(err), err).Error() }
