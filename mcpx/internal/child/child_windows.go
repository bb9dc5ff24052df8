package child

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"agentforge/internal/phrase"
)

// startBound starts cmd in a job that Windows ends when its last handle is
// closed, which the host's death does too. The process starts suspended, so it
// has no children before it is in the job.
func startBound(cmd *exec.Cmd) (sweep func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if err := viaShell(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	sweep = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err = enrol(job, cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		sweep()
		return nil, err
	}
	return sweep, nil
}

// enrol puts a suspended process in job and lets it run.
func enrol(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return phrase.Errorf("resuming the process: %w", windows.NTStatus(status))
	}
	return nil
}

// viaShell has cmd.exe run cmd if it is a batch file.
func viaShell(cmd *exec.Cmd) error {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext != ".cmd" && ext != ".bat" {
		return nil
	}
	line, err := batchLine(cmd.Path, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path, cmd.SysProcAttr.CmdLine = filepath.Join(system, "cmd.exe"), "cmd.exe "+line
	return err
}

// loginPath returns the PATH that a new terminal would have, which includes
// whatever was installed after the host started.
func loginPath(context.Context) []string {
	return merge(
		registryPath(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\Session Manager\Environment`),
		registryPath(registry.CURRENT_USER, "Environment"))
}

func registryPath(root registry.Key, name string) []string {
	key, err := registry.OpenKey(root, name, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	path, _, _ := key.GetStringValue("Path")
	path, _ = registry.ExpandString(path)
	return filepath.SplitList(path)
}
