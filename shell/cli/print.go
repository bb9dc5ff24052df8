package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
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

// columns is how much of a terminal's line text takes. A Chinese character takes two.
func columns(text string) (n int) {
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// pad fills text to a number of columns, with at least one space.
func pad(text string, to int) string { return text + strings.Repeat(" ", max(to-columns(text), 1)) }

// printJSON prints one value on one line.
func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printList prints items as JSON, one to a line, or else as a table.
func printList[T any](items []T, asJSON bool, row func(T) []string) error {
	var rows [][]string
	widths := map[int]int{}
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
			widths[i] = max(widths[i], columns(cells[i]))
		}
		rows = append(rows, cells)
	}
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = pad(cell, widths[i]+2)
		}
		if _, err := fmt.Println(strings.TrimRight(strings.Join(cells, ""), " ")); err != nil {
			return err
		}
	}
	return nil
}
