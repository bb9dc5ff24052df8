package shell

import (
	"os"

	"golang.org/x/sys/windows"
)

// A release opens no console of its own, so a command joins that of
// agentforge.com, which marks the start. What the command itself starts joins
// none, and so outlives the terminal.
func init() {
	const mark, parentProcess = "AGENTFORGE_CONSOLE", ^uintptr(0)
	if os.Getenv(mark) == "" {
		return
	}
	_ = os.Unsetenv(mark) // the name is valid
	// The streams were inherited, and work from here on. Without a console they are files or pipes.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parentProcess)
	// Go knows a console, and writes Chinese to it rightly, only if it was one when the file was made.
	for _, stream := range []**os.File{&os.Stdin, &os.Stdout, &os.Stderr} {
		inherited = append(inherited, *stream)
		*stream = os.NewFile((*stream).Fd(), (*stream).Name())
	}
}

// inherited keeps the first files from being collected, which would close their handles.
var inherited []*os.File
