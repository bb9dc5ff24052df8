package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// say prints a line of the result.
func say(format string, args ...any) { fmt.Println(inert(fmt.Sprintf(format, args...))) }

// note prints a line that is not part of the result.
func note(format string, args ...any) { fmt.Fprintln(os.Stderr, inert(fmt.Sprintf(format, args...))) }

// inert drops the characters with which a model or a server could redraw the
// terminal, and so forge or hide an approval.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}

// pad fills text to a width in a terminal's columns, of which a Chinese character takes two.
func pad(text string, width int) string {
	for _, r := range text {
		if width--; unicode.Is(unicode.Han, r) {
			width--
		}
	}
	return text + strings.Repeat(" ", max(width, 1))
}

// printJSON prints one value on one line.
func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printList prints items as JSON, one to a line, or else as a table.
func printList[T any](items []T, asJSON bool, row func(T) []string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, item := range items {
		if asJSON {
			if err := printJSON(item); err != nil {
				return err
			}
			continue
		}
		cells := row(item)
		for i, cell := range cells {
			cells[i] = strings.Join(strings.Fields(inert(cell)), " ")
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	return table.Flush()
}
