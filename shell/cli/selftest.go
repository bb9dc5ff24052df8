package cli

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"agentforge/internal/home"
	"agentforge/shell"
)

// selfTest works in a folder of its own, and its report is meant to be passed on.
func (d *doctor) selfTest(ctx context.Context) {
	d.judge("version", version(), nil)
	dir, err := os.MkdirTemp("", "self-test")
	if err != nil {
		d.judge("self-test", "", err)
		return
	}
	impersonal := withoutPersonalDetails(dir)
	report := func(step string, err error) {
		if step = d.translate(step); err == nil {
			d.line("ok", "self-test", step)
			return
		}
		d.failed = true
		d.line("FAIL", "self-test", step+": "+impersonal.Replace(d.tell(err)))
	}
	if err := d.Policy.SelfTest(ctx, home.At(dir), report); err != nil {
		report("a guard runs", err)
	}
	_ = os.RemoveAll(dir) // the OS clears its temporary folder anyway
	err = shell.SelfTest(ctx, d.language().Tag(), report, func() {
		say("%s", d.translate("You should have seen a warning, a small window and a tray icon, and heard a chime."))
		if d.failed && runtime.GOOS == "darwin" { // its event loop would end the process as a success
			os.Exit(exitFailure)
		}
	})
	if err != nil {
		report("the tray shows an icon", err)
	}
}

// withoutPersonalDetails takes the user's and the computer's names out of an OS's error.
func withoutPersonalDetails(scratch string) *strings.Replacer {
	pairs := []string{scratch, "TEMP"}
	hide := func(detail, instead string) {
		if len(detail) > 2 {
			pairs = append(pairs, detail, instead)
		}
	}
	if u, err := user.Current(); err == nil {
		hide(u.HomeDir, "HOME")
		hide(filepath.Base(u.Username), "USER")
	}
	folder, _ := os.UserHomeDir()
	computer, _ := os.Hostname()
	hide(folder, "HOME")
	hide(computer, "COMPUTER")
	return strings.NewReplacer(pairs...)
}
