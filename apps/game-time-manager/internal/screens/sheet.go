package screens

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
)

// Spreadsheet returns a history as a CSV file.
func (v Viewer) Spreadsheet(h family.History) ([]byte, error) {
	sheet := bytes.NewBufferString("\ufeff") // without it Excel misreads names that are not ASCII
	w := csv.NewWriter(sheet)
	w.UseCRLF = true
	header := []string{"date", "time", "child", "kind", "game", "minutes", "detail"}
	err := w.WriteAll(append([][]string{header}, v.sheetRows(h)...))
	return sheet.Bytes(), err
}

func (v Viewer) sheetRows(h family.History) (rows [][]string) {
	add := func(date rules.Date, clock string, id family.ID, kind, game string, length time.Duration, detail string) {
		name, amount := "", ""
		if child := v.Anyone(id); child != nil {
			name = child.Name
		}
		if length != 0 {
			amount = strconv.FormatFloat(length.Minutes(), 'f', 1, 64)
		}
		rows = append(rows, []string{string(date), clock, asText(name), kind, asText(v.GameName(game)), amount, asText(detail)})
	}
	for _, d := range h.Days {
		add(d.Date, "", d.Child, string(cmp.Or(d.Budget.Other(), "day"))+"_total", "", d.Tally.Used, "")
		if d.Tally.Earned > 0 {
			add(d.Date, "", d.Child, "earned", "", d.Tally.Earned, "")
		}
		for _, topic := range slices.Sorted(maps.Keys(d.Tally.Marks)) {
			s := d.Tally.Marks[topic]
			add(d.Date, "", d.Child, "quiz", "", 0, v.Say("${topic}: ${right} of ${asked} right", "topic", v.Say(topic), "right", s.Right, "asked", s.Asked))
		}
	}
	for _, s := range h.Spans {
		budget, _ := v.Library.BudgetOf(s.Game)
		add(s.Day, s.From.In(v.Now.Location()).Format(time.TimeOnly), s.Child, string(cmp.Or(budget.Other(), "play")), s.Game, s.To.Sub(s.From), "")
	}
	for _, e := range h.Entries {
		add(rules.DateOf(e.At), e.At.Format(time.TimeOnly), e.Child, string(e.Kind), e.Game, e.Length, v.Entry(e))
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
