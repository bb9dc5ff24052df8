//go:build unix

package service

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestAPathStaysOneWordWhenElevated(t *testing.T) {
	odd := `/Users/o'Neil/My "Games" $(id) ; x`
	command := elevation("darwin", "printf", []string{"%s", odd})
	if got := must(exec.Command("/bin/sh", "-c", command[len(command)-1]).Output()); string(got) != odd {
		t.Errorf("the shell read %q", got)
	}
}

func TestAccounts(t *testing.T) {
	passwd := "root:x:0:0::/root:/bin/bash\nmia:x:1001:1001::/home/mia:/bin/bash\nbuild:x:1002:1002::/:/usr/sbin/nologin\nnobody:x:65534:65534::/:/bin/sh\n"
	if got := peopleInPasswd(passwd); !slices.Equal(got, []string{"1001"}) {
		t.Errorf("got %v", got)
	}
	if !IsAdministrator(must(FindAccount("root"))) || IsAdministrator(must(FindAccount("nobody"))) {
		t.Error("root is an administrator, and nobody is not")
	}
}

func TestACallersPathIsWrittenWithTheCallersRights(t *testing.T) {
	if !elevated() {
		t.Skip("acting for another account needs root")
	}
	dir, child := must(os.MkdirTemp("", "as")), must(FindAccount("nobody"))
	defer os.RemoveAll(dir)
	ledger, planted := filepath.Join(dir, "ledger"), filepath.Join(dir, "report.csv")
	if err := errors.Join(os.Chmod(dir, 0o777), os.WriteFile(ledger, []byte("kept"), 0o660), os.Symlink(ledger, planted)); err != nil {
		t.Fatal(err)
	}
	if err := As(child, func() error { return os.WriteFile(planted, nil, 0o600) }); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("root's file was open to the caller: %v", err)
	}
	if err := As(child, func() error { return os.WriteFile(filepath.Join(dir, "own"), nil, 0o600) }); err != nil {
		t.Error(err)
	}
	if got := must(os.ReadFile(ledger)); string(got) != "kept" {
		t.Errorf("the ledger holds %q", got)
	}
}
