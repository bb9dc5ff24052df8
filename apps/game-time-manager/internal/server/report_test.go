package server

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/internal/phrase"
)

// saved has a parent save a file, and returns its path and text.
func (h *house) saved(tool string) (path, text string) {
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
		if p, err := screens.PeriodOf(c.kind, c.today, c.back); p.First != c.first || p.Last != c.last {
			t.Errorf("%+v: got %+v, %v", c, p, err)
		}
	}
	h := newHousehold(t)
	h.call("report", vars{"period": "year"}).refused("a day, a week or a month")
	h.call("report", vars{"back": -1}).refused("periods back")
}

func TestAReportsMonthsDaysAndTopicsAreTranslated(t *testing.T) {
	chinese, names := phrase.In("zh"), []string{}
	for n := range 12 {
		day := time.Date(2027, time.Month(n+1), 1+n, 0, 0, 0, 0, time.UTC)
		names = append(names, day.Month().String(), time.Weekday(n % 7).String()[:3])
	}
	for seed := range uint64(200) {
		names = append(names, string(quiz.New(quiz.Level(seed%10), seed, phrase.In("en")).Topic))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if chinese.Say(name) == name {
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
	families := []*house{newHouse(b, lastDay).ofTwo().withHistory(31), newHouse(b, lastDay).ofTwo().withHistory(5*365 + 1)}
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

// withHistory gives each child three games, three events and a grant on each of the last days, from another computer.
func (h *house) withHistory(days int) *house {
	var past family.Records
	pen, house := family.NewPen(), h.Snapshot()
	for back := days - 1; back >= 0; back-- {
		at := house.Now.AddDate(0, 0, -back)
		for _, child := range house.Children {
			use := family.Use{Day: rules.DateOf(at), Child: child.ID, Budget: rules.Games, Device: pen.Device, Tally: rules.Tally{Used: time.Hour, Games: map[string]time.Duration{}}}
			past.Facts = append(past.Facts, pen.Write(at, family.Draft{Child: child.ID, Body: family.Grant{Budget: rules.Games, Day: use.Day, Length: time.Minute}})...)
			for _, game := range []string{"minecraft", "roblox", "terraria"} {
				use.Tally.Games[game], at = 20*time.Minute, at.Add(-20*time.Minute)
				closed := family.Noted{Event: family.Event{Kind: family.Closed, Game: game, Text: string(rules.DaySpent)}}
				past.Spans = append(past.Spans, family.Span{Day: use.Day, Child: child.ID, Device: pen.Device, Game: game, From: at, To: at.Add(20 * time.Minute)})
				past.Facts = append(past.Facts, pen.Write(at, family.Draft{Child: child.ID, Body: closed})...)
			}
			past.Uses = append(past.Uses, use)
		}
	}
	h.check(h.Merge(h.Context(), household.Actor{}, engine.Merge{Records: past, Prefer: engine.Latest}, household.Change{}))
	return h
}

// BenchmarkStart gives the time that the guard takes to open ten years of records, as a multiple of that for one month.
func BenchmarkStart(b *testing.B) {
	families := []*house{newHouse(b, wednesday()).ofTwo().withHistory(31), newHouse(b, wednesday()).ofTwo().withHistory(3653)}
	var took [2]time.Duration
	for b.Loop() {
		for i, h := range families {
			h.check(h.Close(b.Context()))
			began := time.Now()
			e, err := engine.Open(b.Context(), h.config)
			took[i] += time.Since(began)
			h.check(err)
			h.Engine = e
			equal(b, "today's play", e.Snapshot().Children[0].Usage.Days["2027-01-13"].Used, time.Hour)
		}
	}
	b.ReportMetric(took[0].Seconds()*1000/float64(b.N), "ms/one-month")
	b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/ten-years")
	b.ReportMetric(float64(took[1])/float64(took[0]), "ratio")
}
