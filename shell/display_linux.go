package shell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/ebitengine/purego"
	"github.com/godbus/dbus/v5"
)

const webKitLibrary = "libwebkit2gtk-4.1.so.0"

// Importing Wails sets variables that GTK needs and that would break a game.
// Child processes inherit Go's copy of the environment and GTK reads C's, so
// they are left in C's alone.
func init() {
	original, err := os.ReadFile("/proc/self/environ")
	if err != nil {
		return
	}
	libc, err := purego.Dlopen("libc.so.6", purego.RTLD_LAZY)
	if err != nil {
		return
	}
	var setenv func(name, value string, overwrite int32) int32
	purego.RegisterLibFunc(&setenv, libc, "setenv")
	inherited := strings.Split(string(original), "\x00")
	for _, name := range []string{"GDK_BACKEND", "WEBKIT_DISABLE_DMABUF_RENDERER"} {
		if value := os.Getenv(name); value != "" && !slices.Contains(inherited, name+"="+value) {
			_ = os.Unsetenv(name) // it fails only for a malformed name
			setenv(name, value, 1)
		}
	}
	// Cards need no GPU. GTK and WebKit would set its driver up all the same, and keep that in the tray.
	setenv("GDK_GL", "disable", 0)
	setenv("WEBKIT_DISABLE_DMABUF_RENDERER", "1", 0)
}

// CheckDisplay says why no window can open. Left to itself, GTK would end the
// process with a message meant for programmers.
func CheckDisplay() error {
	const otherwise = `; "agentforge ask" and "agentforge call" need no window`
	display := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"))
	if display == "" {
		return errors.New("there is no display (DISPLAY and WAYLAND_DISPLAY are unset): start AgentForge from a desktop session" + otherwise)
	}
	webKit, err := purego.Dlopen(webKitLibrary, purego.RTLD_LAZY)
	if err != nil {
		return fmt.Errorf("the window needs WebKitGTK 4.1 (%w): install it with \"sudo apt install libwebkit2gtk-4.1-0\" or \"sudo dnf install webkit2gtk4.1\""+otherwise, err)
	}
	var handle func(signal int32, handler uintptr) uintptr
	purego.RegisterLibFunc(&handle, webKit, "signal")
	handle(int32(syscall.SIGUSR1), 0) // WebKit takes this signal, and complains if Go has it

	var setName func(string)
	var start func(argc, argv uintptr) int32
	purego.RegisterLibFunc(&setName, webKit, "g_set_prgname")
	purego.RegisterLibFunc(&start, webKit, "gtk_init_check")
	setName(programName) // the window's class is fixed when GTK starts
	if start(0, 0) == 0 {
		return fmt.Errorf("the display %q does not answer: start AgentForge from a desktop session, as the user who is signed in to it"+otherwise, display)
	}
	return nil
}

// trayPossible reports whether there is a session bus for the icon to be on.
func trayPossible() bool {
	_, err := dbus.SessionBus()
	return err == nil
}

// trayWatched reports whether anything draws tray icons. Plain GNOME does not.
func trayWatched() bool {
	bus, err := dbus.SessionBus()
	if err != nil {
		return false
	}
	var owned bool
	err = bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&owned)
	return err == nil && owned
}
