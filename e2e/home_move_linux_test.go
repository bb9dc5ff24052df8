package e2e

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A setting is where and when a home was last used. A home that is moved to
// another setting is as its release would have left it there, so a test of it
// does not depend on today's date, the folder or the account.
type setting struct {
	Folder  string    `json:"folder"`
	Account string    `json:"account"`
	Noon    time.Time `json:"noon"` // in the family's zone
}

// noonAt returns the hour of t, in the zone where that is noon.
func noonAt(t time.Time) time.Time {
	t = t.UTC().Truncate(time.Hour)
	return t.In(time.FixedZone("", (12-t.Hour())*3600))
}

func (s setting) zone() string {
	_, offset := s.Noon.Zone()
	return fmt.Sprintf("Etc/GMT%+d", -offset/3600)
}

var (
	dateOrInstant = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?`)
	bootID        = regexp.MustCompile(`"boot":"[^"]*"`)
)

// A move takes a home from one setting to another, over a restart of the computer.
type move struct{ from, to setting }

func (m move) place(text string) string { return strings.ReplaceAll(text, m.from.Folder, m.to.Folder) }

// family also moves what only Game Time depends on: the account, the zone and the calendar.
func (m move) family(text string) string {
	text = strings.NewReplacer(
		`"account":"`+m.from.Account+`"`, `"account":"`+m.to.Account+`"`,
		`"`+m.from.zone()+`"`, `"`+m.to.zone()+`"`,
	).Replace(bootID.ReplaceAllString(m.place(text), `"boot":"an earlier one"`))
	shift := m.to.Noon.Sub(m.from.Noon)
	return dateOrInstant.ReplaceAllStringFunc(text, func(old string) string {
		if day, err := time.ParseInLocation(time.DateOnly, old, m.from.Noon.Location()); err == nil {
			return day.Add(shift).In(m.to.Noon.Location()).Format(time.DateOnly)
		}
		if at, err := time.Parse(time.RFC3339Nano, old); err == nil && !at.IsZero() {
			return at.Add(shift).In(m.to.Noon.Location()).Format(time.RFC3339Nano)
		}
		return old
	})
}

// apply rewrites the files under dir, which no program may have open.
func (m move) apply(t *testing.T, dir string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "ledger.db":
			shift := m.to.Noon.Sub(m.from.Noon).Milliseconds()
			rewriteDatabase(t, path, m.family, fmt.Sprintf("UPDATE spans SET start = start + %d, stop = stop + %[1]d", shift))
		case filepath.Ext(path) == ".db":
			rewriteDatabase(t, path, m.place)
		case entry.Name() == "guard.json", entry.Name() == backupFile:
			return os.WriteFile(path, []byte(m.family(read(t, path))), 0o600)
		}
		return nil
	}))
}

// rewriteDatabase edits every text in a database, without migrating it.
func rewriteDatabase(t *testing.T, path string, edit func(string) string, statements ...string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	run := func(statement string, args ...any) {
		_, err := db.Exec(statement, args...)
		must(t, err)
	}
	texts := func(query string) (all []string) {
		rows, err := db.Query(query)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			all = append(all, "")
			must(t, rows.Scan(&all[len(all)-1]))
		}
		must(t, rows.Err())
		return all
	}
	for _, name := range texts(`SELECT t.name || '.' || c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT' AND t.name NOT LIKE 'sqlite%'`) {
		table, column, _ := strings.Cut(name, ".")
		// A new text is marked at first, since it may equal an old one that is yet to be edited.
		for _, old := range texts(fmt.Sprintf(`SELECT DISTINCT %q FROM %q WHERE %[1]q NOT NULL`, column, table)) {
			if edited := edit(old); edited != old {
				run(fmt.Sprintf(`UPDATE %q SET %q = char(1) || ? WHERE %[2]q = ?`, table, column), edited, old)
			}
		}
		run(fmt.Sprintf(`UPDATE %q SET %q = substr(%[2]q, 2) WHERE unicode(%[2]q) = 1`, table, column))
	}
	for _, statement := range append(statements, "VACUUM") {
		run(statement)
	}
}
