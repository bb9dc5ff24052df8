// Package logs sets up logging: JSON in rotating files, and tint on a terminal.
package logs

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/lmittmann/tint"
	"golang.org/x/term"
	"gopkg.in/natefinch/lumberjack.v2"
)

// Options say where a process logs, and how much.
type Options struct {
	Dir   string
	Name  string // the file is Name.log
	Level slog.Level
	MaxMB int // of one file
	Files int // how many are kept, the current one included
	// Echo, if set, also gets each record, for people to read.
	Echo *os.File
}

// A sharedFile is open only while a record is written, since several processes log to it. Kept open, it could not be
// rotated on Windows, and lumberjack would write over the others' lines in a file of its own making.
type sharedFile struct{ *lumberjack.Logger }

func (f sharedFile) Write(record []byte) (int, error) {
	n, err := f.Logger.Write(record)
	return n, errors.Join(err, f.Close())
}

// New returns a logger. Its file is made on first use.
func New(o Options) *slog.Logger {
	file := &lumberjack.Logger{
		Filename:   filepath.Join(o.Dir, o.Name+".log"),
		MaxSize:    o.MaxMB,
		MaxBackups: max(o.Files-1, 1), // to lumberjack, 0 means all
	}
	handlers := []slog.Handler{slog.NewJSONHandler(sharedFile{file}, &slog.HandlerOptions{Level: o.Level})}
	if o.Echo != nil {
		plain := !term.IsTerminal(int(o.Echo.Fd())) || os.Getenv("NO_COLOR") != ""
		handlers = append(handlers, tint.NewTextHandler(o.Echo, &tint.Options{Level: o.Level, TimeFormat: time.TimeOnly, NoColor: plain}))
	}
	return slog.New(slog.NewMultiHandler(handlers...))
}
