package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentforge/apps/assistant/internal/folder"
	"agentforge/internal/credential"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

type removeArgs struct {
	Path string `json:"path" is:"required"`
}

func remove(ctx context.Context, c serverkit.Call, args removeArgs) (serverkit.Plan, error) {
	f, name, info, err := existing(ctx, args.Path)
	if err != nil {
		return serverkit.Plan{}, err
	}
	plan := serverkit.Plan{
		Summary: say("Deletes ${path}.", "path", name), Paths: []string{f.Abs(name)},
		Operation: &contract.Operation{Kind: contract.Delete, Path: f.Abs(name)},
		Place:     f.Name(), Sensitive: credential.Named(f.Abs(name)), Basis: fmt.Sprint(info.Size(), info.ModTime().UnixNano()),
		Apply: func() (serverkit.Reply, error) {
			reply := serverkit.Reply{Text: "Deleted " + name + ".", Data: map[string]any{"path": name}}
			if c.Host.Aside == "" { // another host, which has no undo
				return reply, folder.Explain(name, f.RemoveAll(name))
			}
			return reply, folder.Explain(name, os.Rename(f.Abs(name), c.Host.Aside))
		},
	}
	if info.IsDir() {
		inside, err := takeStock(ctx, f, name)
		plan.Summary, plan.Basis = inside.summary(name), inside.state
		plan.Diff = udiff.Unified("a/"+name+"/", "/dev/null", inside.list(c), "")
		return plan, folder.Explain(name, err)
	}
	if t, err := f.Read(name); err == nil && info.Mode().IsRegular() {
		plan.Diff = udiff.Unified("a/"+name, "/dev/null", t.Content, "")
	}
	return plan, nil
}

// stock is what goes with a folder.
type stock struct {
	count        int      // of all its files
	plain        []string // the files that a file manager shows
	hidden       []string // the files and folders that it does not, without what is in those
	repositories []string
	state        string // changes when any file does
}

func takeStock(ctx context.Context, f folder.Folder, top string) (s stock, err error) {
	sum, under := sha256.New(), "" // under is the hidden folder that the walk is in
	err = fs.WalkDir(f.FS(), top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == top {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if entry.IsDir() {
			name += "/"
		} else {
			s.count++
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
		}
		if strings.EqualFold(entry.Name(), ".git") {
			s.repositories = append(s.repositories, path.Clean(name))
		}
		switch {
		case under != "" && strings.HasPrefix(name, under):
		case folder.Hidden(info):
			if s.hidden = append(s.hidden, name); entry.IsDir() {
				under = name
			}
		case !entry.IsDir():
			s.plain = append(s.plain, name)
		}
		return ctx.Err()
	})
	s.state = string(sum.Sum(nil))
	return s, err
}

func (s stock) summary(name string) error {
	switch {
	case len(s.repositories) > 0:
		return say("Deletes the folder ${path} and all that is in it, with the Git history in ${git}. Files: ${count}. Hidden in it: ${hidden}",
			"path", name, "count", s.count, "git", few(s.repositories), "hidden", few(s.hidden))
	case len(s.hidden) > 0:
		return say("Deletes the folder ${path} and all that is in it. Files: ${count}. Hidden in it: ${hidden}", "path", name, "count", s.count, "hidden", few(s.hidden))
	}
	return say("Deletes the folder ${path} and all that is in it. Files: ${count}.", "path", name, "count", s.count)
}

// list begins with what the user is least likely to know of.
func (s stock) list(c serverkit.Call) string {
	lines := slices.Concat(s.hidden, s.plain)
	if more := len(lines) - maxListed; more > 0 {
		lines = append(lines[:maxListed], c.Say("… and ${count} more", "count", more))
	}
	return strings.Join(append(lines, ""), "\n")
}

func few(names []string) string {
	const most = 8
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
