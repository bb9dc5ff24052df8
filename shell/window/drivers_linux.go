package window

import (
	"os"

	"github.com/ebitengine/purego"
)

// forgoDrivers keeps the GPU's drivers out of this process, which draws nothing with them.
// WebKit would load them, and LLVM with them, only to ask for a device.
//
// EGL reads its list of drivers once, at the first call. The list is empty for that call alone,
// because the page's process inherits the environment and aborts without a driver.
// WEBKIT_WEB_RENDER_DEVICE_FILE looks simpler, but WebKit then never follows the desktop's dark mode.
func forgoDrivers() {
	const list, extensions = "__EGL_VENDOR_LIBRARY_FILENAMES", 0x3055
	if _, chosen := os.LookupEnv(list); chosen {
		return
	}
	egl, err := purego.Dlopen("libEGL.so.1", purego.RTLD_LAZY)
	if err != nil {
		return
	}
	var query func(display uintptr, name int32) uintptr
	purego.RegisterLibFunc(&query, egl, "eglQueryString")
	_ = os.Setenv(list, "") // the name is valid
	defer os.Unsetenv(list)
	query(0, extensions)
}
