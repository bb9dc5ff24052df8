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
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

type writeArgs struct {
	Path    string `json:"path" is:"required"`
	Content string `json:"content" is:"required"`
}

func write(ctx context.Context, _ serverkit.Call, args writeArgs) (serverkit.Plan, error) {
	f, err := folder.Open(ctx)
	if err != nil {
		return serverkit.Plan{}, err
	}
	t, err := f.ReadOrNew(args.Path)
	if err != nil {
		return serverkit.Plan{}, err
	}
	return f.Rewrite(t, args.Content)
}

type editArgs struct {
	Path string `json:"path" is:"required"`
	Old  string `json:"old_text" is:"required" min:"1" about:"Exactly as it is in the file"`
	New  string `json:"new_text" is:"required"`
	All  bool   `json:"all" about:"Replace it everywhere; otherwise it must occur once"`
}

func edit(ctx context.Context, _ serverkit.Call, args editArgs) (serverkit.Plan, error) {
	f, t, err := open(ctx, args.Path)
	if err != nil {
		return serverkit.Plan{}, err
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
		return serverkit.Plan{}, err
	}
	// To say unasked whether some text is in the file would let a model guess its way to a key.
	plan, refusal := f.Rewrite(t, t.Content)
	plan.Apply = func() (serverkit.Reply, error) { return serverkit.Reply{}, err }
	return plan, refusal
}

type moveArgs struct {
	Path string `json:"path" is:"required"`
	To   string `json:"to" is:"required" about:"The new path"`
}

func move(ctx context.Context, _ serverkit.Call, args moveArgs) (serverkit.Plan, error) {
	f, from, source, err := existing(ctx, args.Path)
	if err != nil {
		return serverkit.Plan{}, err
	}
	if strings.HasSuffix(args.To, "/") {
		args.To += path.Base(from)
	}
	to, err := f.Entry(args.To)
	if err != nil {
		return serverkit.Plan{}, err
	}
	switch target, err := f.Lstat(to); {
	case strings.HasPrefix(to, from+"/"):
		return serverkit.Plan{}, say("${path} cannot be moved into itself.", "path", from)
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return serverkit.Plan{}, folder.Explain(to, err)
	// Where letter case is ignored, a file that is only changing its case is in its own way.
	case to == from || !strings.EqualFold(to, from) || !os.SameFile(source, target):
		return serverkit.Plan{}, say("${path} exists already. Give a new path, with the file's name.", "path", to)
	}
	return serverkit.Plan{
		Summary: say("Moves ${path} to ${to}.", "path", from, "to", to), Paths: []string{f.Abs(from), f.Abs(to)},
		Operation: &contract.Operation{Kind: contract.Move, Path: f.Abs(from), To: f.Abs(to)},
		Place:     f.Name(), Sensitive: namesSecret(ctx, f, from, source),
		Apply: func() (serverkit.Reply, error) {
			err := f.MkdirAll(path.Dir(to), 0o755)
			if err == nil {
				err = f.Rename(from, to)
			}
			return serverkit.Reply{Text: "Moved " + from + " to " + to + ".", Data: map[string]any{"path": to}}, folder.Explain(from, err)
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
