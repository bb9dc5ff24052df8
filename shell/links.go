package shell

import (
	"net/url"
	"os/exec"
	"runtime"

	"agentforge/internal/phrase"
)

// openLink hands an address to the user's browser or mail program.
func openLink(link string) error {
	address, err := webLink(link)
	if err != nil {
		return err
	}
	cmd := exec.Command("xdg-open", address)
	switch runtime.GOOS {
	case "windows":
		cmd = exec.Command("rundll32.exe", "url.dll,FileProtocolHandler", address)
	case "darwin":
		cmd = exec.Command("/usr/bin/open", address)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only reaps it
	return nil
}

// webLink admits only what a browser or a mail program opens: the OS would
// just as readily run a file, or hand a custom scheme to any installed program.
func webLink(link string) (string, error) {
	u, err := url.Parse(link)
	switch {
	case err != nil:
	case (u.Scheme == "http" || u.Scheme == "https") && u.Host != "":
		return u.String(), nil
	case u.Scheme == "mailto" && u.Opaque != "":
		return u.String(), nil
	}
	return "", phrase.Errorf("%.100q was not opened: only http, https and mailto links are", link)
}
