package records

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"agentforge/harness/growth"
	"agentforge/internal/textfile"
	"agentforge/mcpx/contract"
)

// file saves a CSV file, and returns the arguments that name it.
func (d *desk) file(text string) string {
	path := filepath.Join(d.TempDir(), "rows.csv")
	d.must(os.WriteFile(path, []byte(text), 0o600))
	return fmt.Sprintf(`{"path": %q}`, path)
}

func (d *desk) export(table string) string {
	d.Helper()
	path := filepath.Join(d.TempDir(), "out.csv")
	d.call("export_"+table, fmt.Sprintf(`{"path": %q}`, path))
	text, err := textfile.Read(path, 1<<20)
	d.must(err)
	return string(text)
}

const shopping = "name = 'Shopping'\n[records.item]\nfields = { name = 'text', unit_price = 'money', day = 'date', paid = 'yes/no' }"

func TestAFileIsImportedHoweverASpreadsheetSavedIt(t *testing.T) {
	const want = "name,unit_price,day,paid\n\"Café, iced\",1234.50,2024-03-04,yes\nTea,-2.00,2024-03-25,no\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tunit_price\tday\tpaid\r\nCafé, iced\t1234.5\t2024/3/4\t1\r\nTea\t-2\t2024/3/25\t0\r\n")
	d := newDesk(t, shopping)
	for name, text := range map[string]string{
		"as it is exported": want,
		"American":          "\ufeffName,Unit Price ($),Day,Paid\r\n\"Café, iced\",\"$1,234.50\",3/4/2024,TRUE\r\nTea,($2.00),3/25/2024,FALSE\r\n,,,\r\n",
		"German":            "sep=;\nEinkauf;;;\n\nNAME;UNIT-PRICE;DAY;PAID;\nCafé, iced;1.234,50 €;04.03.2024;WAHR;\n;;;;\nTea;-2,00 €;25.03.2024;FALSCH;",
		"British":           "paid, day, name, unit_price\rx, 04/03/24 09:30, \"Café, iced\", £1234.50\r, 25/03/24 00:00, Tea, -£2",
		"with its totals":   want + "Total:,1232.50,,\n",
		"from a chat":       "```csv\n" + strings.Replace(want, "-2.00", "2.00-", 1) + "```\n",
		"Unicode text":      wide,
	} {
		d.call("import_item", d.file(text), "Imported 2 rows.")
		d.equal(name, d.export("item"), want)
		d.call("import_item", d.file(text), "Imported 0 rows. 2 rows were there already.")
		d.call("undo", `{}`)
	}
}

func TestAFileThatCannotBeReadAddsNothingAndSaysWhy(t *testing.T) {
	d := newDesk(t, shopping)
	for text, want := range map[string]string{
		"name,day\nTea,2024-01-01\nJam,3/4/2024\n":             "Line 3, day: Does “3/4/2024” mean 3 Apr 2024 or 4 Mar 2024? Set dates",
		"name,day\nTea,25/3/2024\nJam,3/25/2024\nOil,3/4/2024": "Line 4, day: Does",
		"name;unit_price\nTea;1.500\n":                         "Line 2, unit_price: “1.500” could be 1500 or",
		"name,unit_price\nTea,2,50\n":                          "Line 2 has more cells",
		"name\n\"Tea\nJam\n":                                   "Line 2 has a quotation mark out of place",
		"name\nCaf\xe9\n":                                      "CSV UTF-8",
		"Tea,2.50\n":                                           "The first row should have: name, unit_price, day, paid.",
	} {
		d.call("import_item", d.file(text), "refused: ", want)
	}
	d.call("import_item", `{"path": "nowhere.csv"}`, "refused: There is no file")
	d.call("total_item", `{}`, `"count":0`)
	d.call("import_item", strings.Replace(d.file("name,day,shop\nJam,3/4/2024,Corner\n"), "{", `{"dates": "day-first", `, 1), "are left out: shop.")
	d.equal("day", d.column("find_item", `{}`, "day"), "2024-04-03")
	d.call("import_item", d.file("name,unit_price\nShell,40\nTotal,55\n"), `"message":"Imported 2 rows."`) // a filling station
}

func TestTextStaysTextInASpreadsheetAndComesBackWhole(t *testing.T) {
	d := newDesk(t, shopping)
	for _, name := range []string{"=1+1", "@SUM(A1)", "-2+3", "'=x", "'tis", "a\n\"b\""} {
		d.call("add_item", fmt.Sprintf(`{"name": %q, "unit_price": -1}`, name))
	}
	text := d.export("item")
	d.equal("exported", strings.ReplaceAll(text, ",-1.00,,no\n", "|"), "name,unit_price,day,paid\n'=1+1|'@SUM(A1)|'-2+3|''=x|'tis|\"a\n\"\"b\"\"\"|")
	d.call("import_item", d.file(text), "6 rows were there already")
}

func TestTheUserIsShownAnyFileThatTheAppChose(t *testing.T) {
	d := newDesk(t, shopping)
	for caller, asked := range map[contract.Caller]bool{contract.Button: true, contract.Host: true, contract.Menu: false, contract.Command: false} {
		d.meta[contract.CallerKey] = string(caller)
		for tool, file := range map[string]string{
			"preview_export_item": fmt.Sprintf(`{"path": %q}`, filepath.Join(t.TempDir(), "rows.csv")),
			"preview_import_item": d.file("name\nTea"),
		} {
			if got := d.call(tool, file, "rows.csv"); strings.Contains(got, `"confirm":true`) != asked {
				t.Errorf("%s from a %s: %s", tool, caller, got)
			}
		}
	}
}

func TestAnExportReplacesAFileOnlyAfterAsking(t *testing.T) {
	d := newDesk(t, shopping)
	for caller, asked := range map[contract.Caller]bool{contract.Button: true, contract.Command: true, contract.Menu: false} {
		d.meta[contract.CallerKey] = string(caller)
		got := d.call("preview_export_item", d.file("precious"), "rows.csv")
		if strings.Contains(got, `"confirm":true`) != asked || strings.Contains(got, "Saving replaces it") != asked {
			t.Errorf("from a %s: %s", caller, got)
		}
	}
}

func BenchmarkTenfold(b *testing.B) {
	growth.Tenfold(b, "csv", 1000, func(b *testing.B, rows int) func() {
		d := newDesk(b, shopping)
		file := d.file("name,unit_price,day,paid\n" + strings.Repeat("Rice,$1.50,4 March 2030,yes\n", rows))
		return func() { d.call("import_item", file) }
	})
}
