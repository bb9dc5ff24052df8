package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agentforge/agent/store"
	"agentforge/internal/words"
)

// An entry is a line of "log --json".
type entry struct {
	App string `json:"app"`
	store.Record
}

func (h *host) logRow(e entry) []string {
	who := h.translate(e.Caller)
	if e.Role != "" {
		who = fmt.Sprintf(h.translate("%s as %s"), who, e.Role)
	}
	return []string{
		e.Time.Local().Format(time.DateTime), e.App, e.Tool, who, h.translate(string(e.Outcome)),
		fmt.Sprintf("%d ms", e.Millis), words.Clip(e.Args, 80) + " " + words.Clip(e.Detail, 120),
	}
}

func (p Program) logCommand() *cobra.Command {
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "log [APP]",
		Short:             "Print the audit record of tool calls",
		Long:              "Print the latest tool calls of one app, or of all, oldest first.\nSecrets are never recorded.",
		Args:              takes("[APP]"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			if limit < 1 {
				return misuse{errors.New("--lines must be 1 or more")}
			}
			entries, err := h.audit(ctx, optional(args, 0), limit)
			if err == nil && len(entries) == 0 {
				note("%s", h.translate("No tool has been called yet."))
			}
			return errors.Join(err, printList(entries, asJSON, h.logRow))
		}),
	}
	cmd.Flags().IntVarP(&limit, "lines", "n", 100, "how many calls to print")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each call as a line of JSON")
	return cmd
}

// audit returns the last calls of the named app, or of every app that has data.
func (h *host) audit(ctx context.Context, name string, limit int) ([]entry, error) {
	only := ""
	if name != "" {
		app, err := h.catalog.Find(name)
		if err != nil {
			return nil, err
		}
		only = app.ID
	}
	folders, err := os.ReadDir(h.home.AppData(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []entry
	for _, folder := range folders {
		if id := folder.Name(); folder.IsDir() && (only == "" || id == only) {
			records, failed := readAudit(ctx, h.home.AppData(id), limit)
			for _, r := range records {
				entries = append(entries, entry{id, r})
			}
			err = errors.Join(err, failed)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Time.Compare(b.Time) })
	return entries[max(len(entries)-limit, 0):], err
}

func readAudit(ctx context.Context, dir string, limit int) ([]store.Record, error) {
	s, err := store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Audit(ctx, limit)
}
