package browser

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"runtime"
)

// ErrNotFound means that no browser of the Chrome family is installed.
var ErrNotFound = errors.New("no Chrome, Edge or Chromium is installed")

// Find returns the path of Chrome, Edge or Chromium.
func Find() (string, error) {
	for _, name := range candidates(runtime.GOOS, os.Getenv) {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", ErrNotFound
}

func candidates(goos string, getenv func(string) string) (paths []string) {
	switch goos {
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
				paths = append(paths, getenv(root)+`\`+program)
			}
		}
		return paths
	case "darwin":
		for _, name := range []string{"Google Chrome", "Microsoft Edge", "Chromium"} {
			paths = append(paths, path.Join("/Applications", name+".app", "Contents", "MacOS", name))
		}
		return paths
	}
	return []string{"google-chrome", "chromium", "chromium-browser", "microsoft-edge"}
}
