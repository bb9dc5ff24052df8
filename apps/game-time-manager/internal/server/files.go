package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/atomicfile"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

type filesArgs struct {
	Open string `json:"open" about:"The tool whose row is shown open"`
	Back int    `json:"back" about:"0 for this week, 1 for the one before"`
}

func (c *call) filesPage(args filesArgs) (reply, error) {
	week, err := screens.PeriodOf("week", c.Today(), args.Back)
	if err != nil {
		return reply{}, err
	}
	return c.show(c.FilesPage(args.Open, week, args.Back, documentsOf(c.Account)))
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

type pathArgs struct {
	Path string `json:"path" is:"required"`
}

type weekArgs struct {
	pathArgs
	Back int `json:"back" about:"0 for this week, 1 for the one before"`
}

func (c *call) printWeek(args weekArgs) (serverkit.Plan, error) {
	week, err := screens.PeriodOf("week", c.Today(), args.Back)
	if err != nil {
		return serverkit.Plan{}, err
	}
	return c.saveAs(args.Path, ".html", func() ([]byte, error) {
		h, err := c.history(week.First, week.Last)
		if err != nil {
			return nil, err
		}
		return c.WeeklyPage(week, h)
	})
}

func (c *call) exportCSV(args pathArgs) (serverkit.Plan, error) {
	return c.saveAs(args.Path, ".csv", func() ([]byte, error) {
		h, err := c.history(ledger.FirstDay, ledger.LastDay)
		if err != nil {
			return nil, err
		}
		return c.Spreadsheet(h)
	})
}

func (c *call) backup(args pathArgs) (serverkit.Plan, error) {
	return c.saveAs(args.Path, ".json", func() ([]byte, error) {
		records, err := c.engine.Records(c.ctx)
		if err != nil {
			return nil, unreadable(err)
		}
		return json.Marshal(ledger.NewBackup(c.Now, records, c.Device.Choices))
	})
}

type savedReply struct {
	reply
	Path string `json:"path"`
}

// saveAs plans to write a whole file or none, with the caller's rights. It adds the
// extension if that is missing, which keeps a slip from replacing some other kind of file.
func (c *call) saveAs(path, extension string, contents func() ([]byte, error)) (plan serverkit.Plan, err error) {
	if path, err = fullPath(path); err != nil {
		return plan, err
	}
	if !strings.EqualFold(filepath.Ext(path), extension) {
		path += extension
	}
	var old os.FileInfo
	c.aside(func() {
		_ = service.As(c.Account, func() (err error) { old, err = os.Lstat(path); return err }) // saving will say what is wrong
	})
	plan.Summary = phrase.New("A new file is saved as ${path}.", "path", path)
	if old != nil && !old.IsDir() {
		plan.Summary = phrase.New("${path} already exists, from ${when}. Saving replaces it.", "path", path, "when", c.Stamp(old.ModTime()))
		plan.Confirm, plan.Permanent, plan.Verb = true, true, phrase.New("Replace")
	}
	plan.Apply = func() (serverkit.Reply, error) { return c.answerWith(c.save(path, contents)) }
	return plan, nil
}

func (c *call) save(path string, contents func() ([]byte, error)) (savedReply, error) {
	data, err := contents()
	if err != nil {
		return savedReply{}, err
	}
	c.aside(func() { err = service.As(c.Account, func() error { return atomicfile.Write(path, data, 0o600) }) })
	if err != nil {
		return savedReply{}, phrase.New("${path} could not be saved (${why}). Choose another folder.", "path", path, "why", causeOf(err))
	}
	if strings.EqualFold(filepath.Ext(path), ".html") {
		c.engine.OpenPage(c.ctx, c.Account, path)
	}
	return savedReply{message(c.Say("Saved as ${path}", "path", path)), path}, nil
}

func fullPath(path string) (string, error) {
	if path = strings.Trim(strings.TrimSpace(path), `"`); !filepath.IsAbs(path) {
		return "", phrase.New("“${path}” is not a full path. Give its folder too, or use Browse.", "path", path)
	}
	return filepath.Clean(path), nil
}

// causeOf leaves out the name of the temporary file.
func causeOf(err error) error { return cmp.Or(errors.Unwrap(err), err) }
