package guard

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
)

// saved has a parent save a file, and returns its path and text.
func (h *household) saved(tool string) (path, text string) {
	h.Helper()
	var r savedReply
	h.parent(tool, vars{"path": filepath.Join(h.TempDir(), "家 file")}).into(&r)
	data, err := os.ReadFile(r.Path)
	if err != nil {
		h.Fatal(err)
	}
	return r.Path, string(data)
}

func TestAPeriodIsWholeCalendarDays(t *testing.T) {
	for _, c := range []struct {
		kind        string
		today       rules.Date
		back        int
		first, last rules.Date
	}{
		{"month", "2028-03-31", 1, "2028-02-01", "2028-02-29"},
		{"month", "2027-01-01", 1, "2026-12-01", "2026-12-31"},
		{"week", "2027-01-03", 0, "2026-12-28", "2027-01-03"},
		{"day", "2027-03-01", 1, "2027-02-28", "2027-02-28"},
	} {
		if p, err := periodOf(c.kind, c.today, c.back); p.first != c.first || p.last != c.last {
			t.Errorf("%+v: got %+v, %v", c, p, err)
		}
	}
	h := newHousehold(t)
	h.call("report", vars{"period": "year"}).refused("a day, a week or a month")
	h.call("report", vars{"back": -1}).refused("periods back")
}

func TestAReportsMonthsDaysAndTopicsAreTranslated(t *testing.T) {
	chinese, names := newHousehold(t).voice("zh"), []string{}
	for n := range 12 {
		day := time.Date(2027, time.Month(n+1), 1+n, 0, 0, 0, 0, time.UTC)
		names = append(names, day.Month().String(), time.Weekday(n % 7).String()[:3])
	}
	for seed := range uint64(200) {
		names = append(names, string(quiz.New(quiz.Level(seed%10), seed, "en").Topic))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if chinese.say(name, nil) == name {
			t.Errorf("no translation: %s", name)
		}
	}
}

func TestANameStaysTextInTheSpreadsheetAndOnThePrintedPage(t *testing.T) {
	h := newHousehold(t)
	h.parent("edit_child", vars{"name": "=1+1"})
	h.parent("add_game", vars{"name": `@SUM("小", <img src=x>)`, "url": "127.0.0.1:9"})
	h.play("web-sum-小-<img-src=x>", 90*time.Second)
	h.must("request_time", vars{"minutes": 5, "reason": "<script>alert(1)</script>"})

	path, sheet := h.saved("export_csv")
	equal(t, "the file's name", filepath.Base(path), "家 file.csv")
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll()
	if want := []string{"2027-01-13", "16:00:00", "'=1+1", "play", `'@SUM("小", <img src=x>)`, "1.5", ""}; !slices.ContainsFunc(rows, func(row []string) bool {
		return slices.Equal(row[2:], want[2:]) && row[0] == want[0]
	}) {
		t.Errorf("no row like %q (%v) in:\n%s", want, err, sheet)
	}
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(cell, "=+@") == 0 {
			t.Errorf("%q is a formula", cell)
		}
	}

	h.report(link.Report{})
	path, page := h.saved("print_week")
	for _, want := range []string{"11 Jan to 17 Jan", "2 min counted", "&lt;img src=x&gt;", "&lt;script&gt;"} {
		contains(t, page, want)
	}
	equal(t, "markup from a name", strings.Contains(page, "<img") || strings.Contains(page, "<script"), false)
	equal(t, "what the desktop is told to open", h.report(link.Report{}).Open, path)
}

func TestOnlyAParentSavesFilesAndABadPathSaysWhy(t *testing.T) {
	h, dir := newHousehold(t), t.TempDir()
	h.parent("report_files", vars{"open": "backup"}).shows("game-time-backup-2027-01-13.json")
	_, missing := os.Open(filepath.Join(dir, "gone", "file"))
	for _, tool := range []string{"export_csv", "print_week", "backup", "restore"} {
		h.call(tool, vars{"path": filepath.Join(dir, "file")}).refused("Only a parent")
		h.asParent(tool, vars{"path": "file"}).refused("not a full path")
		h.asParent(tool, vars{"path": filepath.Join(dir, "gone", "file")}).refused(errors.Unwrap(missing).Error())
	}
	left, _ := os.ReadDir(dir)
	equal(t, "files left behind", len(left), 0)
}

// BenchmarkMonthReport reports the time of a month's report over five years of
// history, as a multiple of its time over that month alone. The two take turns,
// so that load on the machine falls on both.
func BenchmarkMonthReport(b *testing.B) {
	lastDay := time.Date(2027, 1, 31, 20, 0, 0, 0, time.UTC)
	families := []*household{newHouse(b, lastDay).ofTwo().withHistory(31), newHouse(b, lastDay).ofTwo().withHistory(5*365 + 1)}
	var took [2]time.Duration
	for b.Loop() {
		for i, h := range families {
			began := time.Now()
			used := h.reportOf(vars{"period": "month"}).UsedSeconds
			took[i] += time.Since(began)
			equal(b, "seconds in the month", used, 31*2*3600)
		}
	}
	b.ReportMetric(took[0].Seconds()*1000/float64(b.N), "ms/one-month")
	b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/five-years")
	b.ReportMetric(float64(took[1])/float64(took[0]), "ratio")
}

// withHistory gives each child three games and three events on each of the last days.
func (h *household) withHistory(days int) *household {
	var past ledger.History
	for back := range days {
		at := h.now().AddDate(0, 0, -back)
		for _, child := range h.state.Family.Children {
			day := ledger.Day{Date: rules.DateOf(at), Child: child.ID, Tally: rules.Tally{Used: time.Hour, Games: map[string]time.Duration{}}}
			for _, game := range []string{"minecraft", "roblox", "terraria"} {
				day.Tally.Games[game], at = 20*time.Minute, at.Add(-20*time.Minute)
				past.Spans = append(past.Spans, ledger.Span{Day: day.Date, Child: child.ID, Game: game, From: at, To: at.Add(20 * time.Minute)})
				past.Entries = append(past.Entries, ledger.Entry{ID: h.nextID(), At: at, Kind: ledger.Closed, Child: child.ID, Game: game, Text: string(rules.DaySpent)})
			}
			past.Days = append(past.Days, day)
		}
	}
	if err := h.store.Import(h.Context(), past); err != nil {
		h.Fatal(err)
	}
	return h
}
