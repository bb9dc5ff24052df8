package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"agentforge/apps/assistant/internal/folder"
	"agentforge/internal/credential"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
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
		err = say("That text is not in ${path}. Read the file, and copy the text exactly.", "path", t.Path)
	case n > 1 && !args.All:
		err = say("That text is in ${path} ${count} times. Give more of what is around it, or replace all.", "path", t.Path, "count", n)
	case len(t.Content)+n*(len(args.New)-len(args.Old)) > folder.MaxText:
		err = folder.TooLarge(t.Path)
	default:
		return f.Rewrite(t, strings.ReplaceAll(t.Content, args.Old, args.New))
	}
	if !t.Secret {
		return toolset.Plan{}, err
	}
	// To say unasked whether some text is in the file would let a model guess its way to a key.
	plan, refusal := f.Rewrite(t, t.Content)
	plan.Apply = func() (toolset.Reply, error) { return toolset.Reply{}, err }
	return plan, refusal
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
		Operation: &contract.Operation{Kind: contract.Move, Path: f.Abs(from), To: f.Abs(to)},
		Place:     f.Name(), Sensitive: namesSecret(ctx, f, from, source),
		Apply: func() (toolset.Reply, error) {
			err := f.MkdirAll(path.Dir(to), 0o755)
			if err == nil {
				err = f.Rename(from, to)
			}
			return toolset.Reply{Text: "Moved " + from + " to " + to + ".", Data: map[string]any{"path": to}}, folder.Explain(from, err)
		},
	}, nil
}

// namesSecret reports whether a move could strip a file of the name or place that protects it.
func namesSecret(ctx context.Context, f folder.Folder, top string, info fs.FileInfo) bool {
	found := credential.Named(f.Abs(top))
	if info.IsDir() {
		_ = fs.WalkDir(f.FS(), top, func(name string, _ fs.DirEntry, _ error) error {
			if found = found || credential.Named(f.Abs(name)); found {
				return fs.SkipAll
			}
			return ctx.Err()
		})
	}
	return found
}

// existing finds what is to be moved or deleted.
func existing(ctx context.Context, typed string) (f folder.Folder, name string, info fs.FileInfo, err error) {
	if f, err = folder.Open(ctx); err != nil {
		return f, "", nil, err
	}
	name, info, err = f.Existing(typed)
	return f, name, info, err
}
