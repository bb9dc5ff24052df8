package games

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"unsafe"

	"golang.org/x/sys/windows"
)

// pin opens a process, after which its id cannot change hands. [os.FindProcess]
// would ask for PROCESS_QUERY_INFORMATION, which protected games refuse.
func (p Process) pin(access uint32) (windows.Handle, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|access, false, uint32(p.PID))
	if p.alive() {
		return h, err
	}
	if err == nil {
		release(h)
	}
	return 0, os.ErrProcessDone
}

func kill(p Process) error {
	h, err := p.pin(windows.PROCESS_TERMINATE)
	if err != nil {
		return err
	}
	defer release(h)
	return windows.TerminateProcess(h, 1)
}

func askToClose(p Process) error {
	h, err := p.pin(0)
	if err != nil {
		return err
	}
	defer release(h)
	var errs []error
	for w := range Windows {
		if w.PID == p.PID {
			errs = append(errs, w.close())
		}
	}
	if len(errs) == 0 {
		return ErrNoWindow
	}
	return errors.Join(errs...)
}

// AskInSession is [Ask] for a service, whose messages reach no user's desktop.
// It has Windows' own taskkill send the message from inside the game's session.
// With the service's rights, that also reaches a game that runs as an administrator.
func AskInSession(p Process) error { return p.end(askInSession) }

func askInSession(p Process) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	game, err := p.pin(0)
	if err != nil {
		return err
	}
	token, err := ownTokenIn(sessionOf(game))
	if err != nil {
		release(game)
		return err
	}
	defer token.Close()
	errand, err := StartOnDesktop(token, filepath.Join(system, "taskkill.exe"), "/PID", strconv.Itoa(p.PID))
	if err != nil {
		release(game)
		return err
	}
	go func() {
		defer release(game) // only now may the id go to another process
		defer release(errand)
		const longestErrand = 30_000 // ms
		if event, _ := windows.WaitForSingleObject(errand, longestErrand); event != windows.WAIT_OBJECT_0 {
			_ = windows.TerminateProcess(errand, 1) // it may just have ended
		}
	}()
	return nil
}

// ownTokenIn returns this process's rights for use in another session, which only the system may have.
func ownTokenIn(session uint32) (windows.Token, error) {
	var own, moved windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_DUPLICATE, &own); err != nil {
		return 0, err
	}
	defer own.Close()
	if err := windows.DuplicateTokenEx(own, windows.MAXIMUM_ALLOWED, nil, windows.SecurityImpersonation, windows.TokenPrimary, &moved); err != nil {
		return 0, err
	}
	if err := windows.SetTokenInformation(moved, windows.TokenSessionId, (*byte)(unsafe.Pointer(&session)), 4); err != nil {
		return 0, errors.Join(err, moved.Close())
	}
	return moved, nil
}
