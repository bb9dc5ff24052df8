package settings

import (
	"os/exec"
	"strings"
)

// osLanguage returns the preferred languages, the favourite first. A program
// started from the Finder gets no locale variables.
func osLanguage() string {
	list, _ := exec.Command("/usr/bin/defaults", "read", "-g", "AppleLanguages").Output()
	return strings.TrimLeft(string(list), "(\n\t \"")
}
