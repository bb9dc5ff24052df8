package folder

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"agentforge/internal/credential"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

// MaxText is the size of the largest file that is read or written.
const MaxText = 8 << 20

// A Text is a file's words, with no byte order mark and with LF line ends. It
// remembers how they were saved, so that a change keeps that.
type Text struct {
	Path    string
	Content string
	Secret  bool // its name, place or content says that it holds credentials

	exists   bool
	mode     fs.FileMode
	encoding encoding.Encoding
	crlf     bool
}

var marks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Read reads a text file, by a path from [Folder.Find].
func (f Folder) Read(name string) (Text, error) {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return Text{}, Explain(name, err)
	case info.IsDir():
		return Text{}, say("${path} is a folder, not a file.", "path", name)
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return Text{}, notText(name)
	case info.Size() > MaxText:
		return Text{}, TooLarge(name)
	}
	saved, err := f.ReadFile(name)
	if err != nil {
		return Text{}, Explain(name, err)
	}
	t := Text{Path: name, exists: true, mode: info.Mode().Perm(), encoding: encoding.Nop}
	for mark, e := range marks {
		if bytes.HasPrefix(saved, []byte(mark)) {
			t.encoding = e
		}
	}
	t.Content, err = t.encoding.NewDecoder().String(string(saved))
	// A decoder replaces what it cannot read, and a change would then save the damage.
	again, _ := t.encoding.NewEncoder().String(t.Content)
	if err != nil || !utf8.ValidString(t.Content) || strings.Contains(t.Content, "\x00") || t.Content != "" && again != string(saved) {
		return Text{}, notText(name)
	}
	// A file with both kinds of line end is left as it is.
	if n := strings.Count(t.Content, "\r\n"); n > 0 && n == strings.Count(t.Content, "\n") {
		t.Content, t.crlf = strings.ReplaceAll(t.Content, "\r\n", "\n"), true
	}
	t.Secret = credential.Named(f.Abs(name)) || credential.Holds(t.Content)
	return t, nil
}

func notText(name string) error {
	return say("${path} is not text. If it is in an older encoding, such as GBK, save it as UTF-8 first.", "path", name)
}

// TooLarge is the refusal of a file of more than [MaxText] bytes.
func TooLarge(name string) error {
	return say("${path} is over the limit of ${limit} MiB for a text file.", "path", name, "limit", MaxText>>20)
}

// ReadOrNew is [Folder.Read] for a typed path that is to be written, and need not exist.
func (f Folder) ReadOrNew(typed string) (Text, error) {
	name, err := f.Find(typed)
	if err != nil {
		return Text{}, err
	}
	if _, err := f.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return Text{Path: name, mode: 0o644, encoding: encoding.Nop}, nil
	}
	return f.Read(name)
}

// Rewrite plans to give a file new content.
func (f Folder) Rewrite(t Text, content string) (serverkit.Plan, error) {
	if err := changeable(t.Path); err != nil {
		return serverkit.Plan{}, err
	}
	if len(content) > MaxText {
		return serverkit.Plan{}, TooLarge(t.Path)
	}
	summary, from := say("Creates ${path}.", "path", t.Path), "/dev/null"
	if t.exists {
		// Replacing a file needs no permission to write to it, so ask for that here.
		file, err := f.OpenFile(t.Path, os.O_WRONLY, 0)
		if err != nil {
			return serverkit.Plan{}, Explain(t.Path, err)
		}
		file.Close()
		summary, from = say("Changes ${path}.", "path", t.Path), "a/"+t.Path
	}
	saved := content
	if t.crlf {
		content = strings.ReplaceAll(content, "\r\n", "\n")
		saved = strings.ReplaceAll(content, "\n", "\r\n")
	}
	data, err := t.encoding.NewEncoder().Bytes([]byte(saved))
	sum := fmt.Sprintf("%x", sha256.Sum256(data))
	return serverkit.Plan{
		Summary: summary, Paths: []string{f.Abs(t.Path)}, Diff: udiff.Unified(from, "b/"+t.Path, t.Content, content),
		Operation: &contract.Operation{Kind: contract.Write, Path: f.Abs(t.Path), SHA256: sum}, Place: f.Name(), Sensitive: t.Secret,
		Apply: func() (serverkit.Reply, error) {
			return serverkit.Reply{Text: "Saved " + t.Path + ".", Data: map[string]any{"path": t.Path, "bytes": len(data)}}, Explain(t.Path, f.replace(t, data, sum))
		},
	}, err
}

// replace writes beside the file and renames, so a crash or a full disk leaves the old one whole.
func (f Folder) replace(t Text, data []byte, sum string) error {
	if err := f.MkdirAll(path.Dir(t.Path), 0o755); err != nil {
		return err
	}
	draft := filepath.ToSlash(contract.Draft(t.Path, sum))
	_ = f.Remove(draft)   // a kill may have left it
	defer f.Remove(draft) //nolint:errcheck // it is gone unless a step failed
	if err := f.WriteFile(draft, data, t.mode); err != nil {
		return err
	}
	if t.exists { // the umask has had its say on a new file
		if err := f.Chmod(draft, t.mode); err != nil {
			return err
		}
	}
	return f.Rename(draft, t.Path)
}
