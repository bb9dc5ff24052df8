package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
)

const howToElevate = `open a terminal with "Run as administrator" and run the command again`

// Self returns the account that this process runs as.
func Self() string { return games.AccountOf(os.Getpid()) }

func elevated() bool { return windows.GetCurrentProcessToken().IsElevated() }

func programFiles() string {
	dir, err := windows.KnownFolderPath(windows.FOLDERID_ProgramFiles, 0)
	if err != nil {
		return `C:\Program Files`
	}
	return dir
}

func peer(fd uintptr) (string, error) {
	const getPeerPID = 0x58000100 // SIO_AF_UNIX_GETPEERPID
	var pid, size uint32
	if err := windows.WSAIoctl(windows.Handle(fd), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), 4, &size, nil, 0); err != nil {
		return "", err
	}
	if account := games.AccountOf(int(pid)); account != "" {
		return account, nil
	}
	return "", fmt.Errorf("process %d cannot be inspected", pid)
}

// descriptor gives the system and administrators full control. To connect to a socket is to write to its file.
func (a access) descriptor() (*windows.SECURITY_DESCRIPTOR, error) {
	return windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)" +
		map[access]string{everyoneReads: "(A;OICI;FRFX;;;AU)", everyoneConnects: "(A;;FRFW;;;AU)"}[a])
}

// restrict replaces the inherited permissions.
func restrict(path string, a access) error {
	sd, err := a.descriptor()
	if err != nil {
		return err
	}
	dacl, _, err := sd.DACL()
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	// A socket is a reparse point, which can only be opened as itself.
	h, err := windows.CreateFile(name, windows.READ_CONTROL|windows.WRITE_DAC,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return fmt.Errorf("protecting %s: %w", path, err)
	}
	defer windows.CloseHandle(h) //nolint:errcheck // the handle is valid
	return windows.SetSecurityInfo(h, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, dacl, nil)
}

// shellExecuteInfo is SHELLEXECUTEINFOW.
type shellExecuteInfo struct {
	size, mask                  uint32
	window                      windows.HWND
	verb, file, parameters, dir *uint16
	show                        int32
	instance, idList            uintptr
	class                       *uint16
	classKey                    windows.Handle
	hotKey                      uint32
	icon, process               windows.Handle
}

func runElevated(ctx context.Context, program string, args []string) error {
	const keepProcess, noAsync = 0x40, 0x100
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	info := shellExecuteInfo{
		mask: keepProcess | noAsync, verb: windows.StringToUTF16Ptr("runas"), show: windows.SW_HIDE,
		file: windows.StringToUTF16Ptr(program), parameters: windows.StringToUTF16Ptr(windows.ComposeCommandLine(args)),
	}
	info.size = uint32(unsafe.Sizeof(info))
	if ok, _, err := windows.NewLazySystemDLL("shell32.dll").NewProc("ShellExecuteExW").Call(uintptr(unsafe.Pointer(&info))); ok == 0 {
		if errors.Is(err, windows.ERROR_CANCELLED) {
			return ErrDeclined
		}
		return err
	}
	defer windows.CloseHandle(info.process) //nolint:errcheck // the handle is valid
	for ctx.Err() == nil {
		if event, err := windows.WaitForSingleObject(info.process, 250); err != nil {
			return err
		} else if event != windows.WAIT_OBJECT_0 {
			continue
		}
		var code uint32
		if err := windows.GetExitCodeProcess(info.process, &code); err != nil || code == 0 {
			return err
		}
		return fmt.Errorf(`it failed; to see why, open a terminal with "Run as administrator" and run: agentforge %s`, windows.ComposeCommandLine(args))
	}
	return ctx.Err()
}

// ownerOf is whoever is asking: what an administrator writes in a profile inherits that user's rights.
func ownerOf(path string) (account string, err error) {
	_, err = os.Stat(path)
	return Self(), err
}
