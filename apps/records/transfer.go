package records

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agentforge/apps/records/internal/sheet"
	"agentforge/apps/records/internal/store"
	"agentforge/internal/atomicfile"
	"agentforge/internal/phrase"
	"agentforge/internal/table"
	"agentforge/internal/textfile"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

type fileArgs struct {
	Path string `json:"path" is:"required" title:"File"`
}

// userChoseFile is false for a card or a schedule. Their author could name any file, so the user is shown which.
func (c call) userChoseFile() bool {
	return c.Host.Caller == contract.Menu || c.Host.Caller == contract.Command
}

func (c call) export(ctx context.Context, args fileArgs) (serverkit.Plan, error) {
	path, err := filepath.Abs(args.Path)
	plan := serverkit.Plan{Summary: say("Saves ${path}.", "path", path), Paths: []string{path}, Confirm: !c.userChoseFile(), Verb: say("Export")}
	switch old, _ := os.Stat(path); { // saving will say what is wrong
	case old == nil:
	case !old.Mode().IsRegular():
		return serverkit.Plan{}, say("${path} is a folder, not a file.", "path", path)
	case c.Host.Caller != contract.Menu: // whose file dialog has asked
		plan.Summary, plan.Confirm = say("${path} already exists. Saving replaces it.", "path", path), true
	}
	plan.Apply = func() (serverkit.Reply, error) {
		rows, err := c.All(ctx)
		if err != nil {
			return serverkit.Reply{}, err
		}
		retired, err := c.store.Retired(ctx, c.Table, rows)
		if err != nil {
			return serverkit.Reply{}, err
		}
		fields, cells := slices.Concat(c.Fields, retired), make([][]string, len(rows))
		for i, row := range rows {
			cells[i] = c.cells(fields, row.Values)
		}
		if err := atomicfile.WriteWith(path, 0o600, func(w io.Writer) error { return sheet.Write(w, fields, cells) }); err != nil {
			return serverkit.Reply{}, phrase.Errorf("%s was not saved (%w); choose another folder", filepath.Base(path), cmp.Or(errors.Unwrap(err), err))
		}
		said := c.Say("records.exported", "n", len(rows), "file", filepath.Base(path))
		return serverkit.Reply{Text: said, Data: contract.Screen{Message: said}}, nil
	}
	return plan, err
}

func (c call) cells(fields []table.Field, values store.Values) (cells []string) {
	for _, f := range fields {
		kept := values[f.Name]
		if f.Kind == table.YesNo {
			kept = f.Value(kept)
		} else if f.Link != "" {
			kept = c.Named(f, kept)
		}
		cells = append(cells, f.Plain(kept))
	}
	return cells
}

type importArgs struct {
	fileArgs
	Dates string `json:"dates" one_of:"day-first month-first" about:"How 3/4/2030 is meant, where the file does not show it"`
}

// importFile adds all of a file's new rows, or none.
func (c call) importFile(ctx context.Context, args importArgs) (serverkit.Plan, error) {
	defer c.KeepAlive(ctx)()
	text, err := textfile.Read(args.Path, sheet.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = say("There is no file ${path}.", "path", args.Path)
	}
	if err != nil {
		return serverkit.Plan{}, err
	}
	file, err := sheet.Read(text, c.Table, func(f table.Field) []string { return []string{f.Name, c.title(c.Language, f.Name)} })
	if err != nil {
		return serverkit.Plan{}, err
	}
	steps, no, err := c.newRows(ctx, file, map[string]timetext.Order{"day-first": timetext.DayFirst, "month-first": timetext.MonthFirst}[args.Dates])
	if err != nil {
		return serverkit.Plan{}, err
	} else if no != nil {
		return no.plan(), nil
	}
	var repeats, totals, strangers string
	if n := len(file.Rows) - len(steps); n > 0 {
		repeats = c.Say("records.repeats", "n", n)
	}
	if file.Totals != 0 {
		totals = c.Say("The totals on line ${line} are left out.", "line", file.Totals)
	}
	if file.Strangers != nil {
		strangers = c.Say("These columns match no field, and are left out: ${columns}.", "columns", phrase.List(file.Strangers))
	}
	apply := func() (serverkit.Reply, error) {
		defer c.KeepAlive(ctx)()
		change := c.note(table.Import, "")
		if change.Size = len(steps); change.Size > 0 {
			if err := c.commit(ctx, change, steps); err != nil {
				return serverkit.Reply{}, err
			}
		}
		said := c.Sentences(c.Tell(told(change)), repeats, totals, strangers)
		return serverkit.Reply{Text: said, Data: map[string]any{"message": said, "count": len(steps)}}, nil
	}
	summary := phrase.Said(c.Sentences(c.Say("Reads ${path}.", "path", args.Path), c.Say("records.imports", "n", len(steps)), repeats, totals, strangers))
	return serverkit.Plan{Summary: summary, Confirm: !c.userChoseFile() || strangers != "" && pressed(c.Call), Verb: say("Import"), Reversible: true, Apply: apply}, nil
}

// newRows leaves out each row that the table has already, so a file that is imported twice adds nothing twice.
func (c call) newRows(ctx context.Context, file sheet.Sheet, order timetext.Order) (steps []store.Step, no *refusal, err error) {
	present, err := c.All(ctx)
	if err != nil {
		return nil, nil, err
	}
	key := func(values store.Values) string { return fmt.Sprintf("%q", c.cells(c.Fields, values)) }
	copies, spellings := map[string]int{}, map[string]table.Spelling{}
	for _, row := range present {
		copies[key(row.Values)]++
	}
	for _, f := range c.Fields {
		spellings[f.Name] = file.Spelling(f, table.Spelling{Today: today(), Order: order})
	}
	for _, row := range file.Rows {
		step := store.Step{Owner: c.Host.Person}
		if step.After, err = c.Fresh(c.Table, row.Cells, func(f table.Field) table.Spelling { return spellings[f.Name] }); err != nil {
			return nil, nil, c.faultAt(row.Line, err)
		}
		if k := key(step.After); copies[k] > 0 {
			copies[k]--
		} else if no := c.permit(step); no != nil {
			return nil, &refusal{no.role, c.faultAt(row.Line, no.why)}, nil
		} else {
			steps = append(steps, step)
		}
	}
	return steps, nil, nil
}

func (c call) faultAt(line int, err error) error {
	said := c.Say("Nothing was imported. Line ${line}, ${fault}", "line", line, "fault", c.explain(c.Call, err))
	fault, _ := errors.AsType[table.Fault](err)
	f, _ := c.Field(fault.Field)
	if unsure, ok := errors.AsType[*timetext.Error](fault.Err); ok && len(unsure.Choices) > 0 && f.Kind == table.Date {
		advice := c.Say("Set dates to day-first or month-first.")
		if pressed(c.Call) {
			advice = c.Say("Choose the order of dates, and import it again.")
		}
		said = c.Sentences(said, advice)
	}
	return phrase.Said(said)
}
