package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentforge/apps/assistant/internal/folder"
	"agentforge/internal/toolset"
)

func write(ctx context.Context, _ toolset.Call, args struct{ Path, Content string }) (toolset.Plan, error) {
	f, err := folder.Open(ctx)
	if err != nil {
		return toolset.Plan{}, err
	}
	t, err := f.ReadOrNew(args.Path)
	if err != nil {
		return toolset.Plan{}, err
	}
	return f.Rewrite(t, args.Content)
}

type editArgs struct {
	Path string
	Old  string `json:"old_text"`
	New  string `json:"new_text"`
	All  bool
}

func edit(ctx context.Context, _ toolset.Call, args editArgs) (toolset.Plan, error) {
	f, t, err := open(ctx, args.Path)
	if err != nil {
		return toolset.Plan{}, err
	}
	if !strings.Contains(t.Content, args.Old) {
		args.Old = strings.ReplaceAll(args.Old, "\r\n", "\n")
	}
	switch n := strings.Count(t.Content, args.Old); {
	case n == 0 || args.Old == "":
		return toolset.Plan{}, say("That text is not in ${path}. Read the file, and copy the text exactly.", "path", t.Path)
	case n > 1 && !args.All:
		return toolset.Plan{}, say("That text is in ${path} ${count} times. Give more of what is around it, or replace all.", "path", t.Path, "count", n)
	case len(t.Content)+n*(len(args.New)-len(args.Old)) > folder.MaxText:
		return toolset.Plan{}, folder.TooLarge(t.Path)
	}
	return f.Rewrite(t, strings.ReplaceAll(t.Content, args.Old, args.New))
}

func move(ctx context.Context, _ toolset.Call, args struct{ Path, To string }) (toolset.Plan, error) {
	f, from, source, err := existing(ctx, args.Path)
	if err != nil {
		return toolset.Plan{}, err
	}
	if strings.HasSuffix(args.To, "/") {
		args.To += path.Base(from)
	}
	to, err := f.Entry(args.To)
	if err != nil {
		return toolset.Plan{}, err
	}
	switch target, err := f.Lstat(to); {
	case strings.HasPrefix(to, from+"/"):
		return toolset.Plan{}, say("${path} cannot be moved into itself.", "path", from)
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return toolset.Plan{}, folder.Explain(to, err)
	// Where letter case is ignored, a file that is only changing its case is in its own way.
	case to == from || !strings.EqualFold(to, from) || !os.SameFile(source, target):
		return toolset.Plan{}, say("${path} exists already. Give a new path, with the file's name.", "path", to)
	}
	return toolset.Plan{
		Summary: say("Moves ${path} to ${to}.", "path", from, "to", to), Paths: []string{f.Abs(from), f.Abs(to)},
		Apply: func() (toolset.Reply, error) {
			err := f.MkdirAll(path.Dir(to), 0o755)
			if err == nil {
				err = f.Rename(from, to)
			}
			return toolset.Reply{Text: "Moved " + from + " to " + to + ".", Data: map[string]any{"path": to}}, folder.Explain(from, err)
		},
	}, nil
}

func remove(ctx context.Context, _ toolset.Call, args struct{ Path string }) (toolset.Plan, error) {
	f, name, info, err := existing(ctx, args.Path)
	if err != nil {
		return toolset.Plan{}, err
	}
	plan := toolset.Plan{
		Summary: say("Deletes ${path}.", "path", name), Paths: []string{f.Abs(name)},
		Apply: func() (toolset.Reply, error) {
			return toolset.Reply{Text: "Deleted " + name + ".", Data: map[string]any{"path": name}}, folder.Explain(name, f.RemoveAll(name))
		},
	}
	if info.IsDir() {
		inside, err := contents(ctx, f, name)
		plan.Summary = say("Deletes the folder ${path} and all that is in it. Files: ${count}.", "path", name, "count", len(inside))
		plan.Diff = udiff.Unified("a/"+name+"/", "/dev/null", strings.Join(inside[:min(len(inside), maxListed)], ""), "")
		return plan, folder.Explain(name, err)
	}
	if t, err := f.Read(name); err == nil && info.Mode().IsRegular() {
		plan.Diff = udiff.Unified("a/"+name, "/dev/null", t.Content, "")
	}
	return plan, nil
}

// existing finds what is to be moved or deleted.
func existing(ctx context.Context, typed string) (f folder.Folder, name string, info fs.FileInfo, err error) {
	if f, err = folder.Open(ctx); err != nil {
		return f, "", nil, err
	}
	if name, err = f.Entry(typed); err != nil {
		return f, "", nil, err
	}
	info, err = f.Lstat(name)
	return f, name, info, folder.Explain(name, err)
}

// contents gives a line for every file under dir.
func contents(ctx context.Context, f folder.Folder, dir string) (lines []string, err error) {
	err = fs.WalkDir(f.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			lines = append(lines, name+"\n")
		}
		return errors.Join(err, ctx.Err())
	})
	return lines, err
}
