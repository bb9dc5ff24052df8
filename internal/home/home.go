// Package home knows where AgentForge keeps its files.
package home

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Var names the variable that puts everything in one folder.
const Var = "AGENTFORGE_HOME"

// Home is one user's folders. They may not exist yet.
type Home struct {
	Config string // settings.toml and .env
	Data   string // everything else
	// EnvFile is a file of variables that the user named for this run, or "".
	EnvFile string
}

// At returns the home that keeps everything in dir.
func At(dir string) Home { return Home{Config: dir, Data: dir} }

// Find returns the folder that [Var] names, or else the OS's usual places.
func Find() (Home, error) {
	if dir := os.Getenv(Var); dir != "" {
		abs, err := filepath.Abs(dir)
		return At(abs), err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Home{}, fmt.Errorf("no folder for settings: %w; set %s", err, Var)
	}
	switch runtime.GOOS {
	case "windows":
		// SQLite files and sockets must not roam with the profile.
		local := cmp.Or(os.Getenv("LOCALAPPDATA"), config)
		return Home{Config: filepath.Join(config, "AgentForge"), Data: filepath.Join(local, "AgentForge")}, nil
	case "darwin":
		return At(filepath.Join(config, "AgentForge")), nil
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return Home{Config: filepath.Join(config, "agentforge"), Data: filepath.Join(data, "agentforge")}, nil
}

// Settings is the path of settings.toml.
func (h Home) Settings() string { return filepath.Join(h.Config, "settings.toml") }

// Logs is the folder of log files.
func (h Home) Logs() string { return filepath.Join(h.Data, "logs") }

// Apps is the folder of installed apps.
func (h Home) Apps() string { return filepath.Join(h.Data, "apps") }

// AppData is the folder that holds one app's conversations and its servers' data.
func (h Home) AppData(id string) string { return filepath.Join(h.Data, "data", id) }

// maxSocketPath is the longest path that every OS accepts for a Unix socket.
const maxSocketPath = 100

// Socket is the path of a local socket. Under a deep home it moves to a
// temporary folder named after that home.
func (h Home) Socket(name string) string {
	path := filepath.Join(h.Data, "run", name+".sock")
	if len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(os.TempDir(), fmt.Sprintf("agentforge-%x", sum[:8]), "s.sock")
}
