package logs

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRecordsAtTheLevelReachTheFileAndTheEcho(t *testing.T) {
	dir := t.TempDir()
	echo, err := os.Create(filepath.Join(dir, "echo"))
	if err != nil {
		t.Fatal(err)
	}
	defer echo.Close()
	log := New(Options{Dir: dir, Name: "app", Level: slog.LevelWarn, MaxMB: 1, Files: 2, Echo: echo})
	log.Info("quiet")
	log.Warn("loud", "ms", 12)

	var record struct {
		Level, Msg string
		MS         int
	}
	data, _ := os.ReadFile(filepath.Join(dir, "app.log"))
	if err := json.Unmarshal(data, &record); err != nil || record.Level != "WARN" || record.Msg != "loud" || record.MS != 12 {
		t.Errorf("the file holds %q", data)
	}
	if data, _ := os.ReadFile(echo.Name()); !strings.HasSuffix(string(data), " WRN loud ms=12\n") || strings.Contains(string(data), "quiet") {
		t.Errorf("the echo is %q", data)
	}
}

func TestOldFilesAreDropped(t *testing.T) {
	dir := t.TempDir()
	log := New(Options{Dir: dir, Name: "app", MaxMB: 1, Files: 3})
	for range 8 {
		log.Info(strings.Repeat("x", 600<<10))
	}
	// Old files are deleted in the background.
	deadline := time.After(time.Minute)
	for tick := time.Tick(10 * time.Millisecond); ; {
		files, _ := os.ReadDir(dir)
		if len(files) == 3 {
			return
		}
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("there are %d files, want 3", len(files))
		}
	}
}

func TestTwoProcessesLogToOneFile(t *testing.T) {
	o := Options{Dir: t.TempDir(), Name: "app", MaxMB: 1, Files: 2}
	window, command := New(o), New(o)
	for _, file := range []string{"new", "rotated"} {
		window.Info("first", "filling", strings.Repeat("x", 600<<10))
		command.Info("second")
		window.Info("third")
		data, _ := os.ReadFile(filepath.Join(o.Dir, "app.log"))
		if lines := strings.Split(string(data), "\n"); len(lines) != 4 || !strings.Contains(lines[1], "second") {
			t.Errorf("a %s file ends with %q", file, data[max(0, len(data)-300):])
		}
	}
}
