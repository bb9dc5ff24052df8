package desktop

// macOS gets no overlay: only the main thread may make a window, and that is the tray's.
type overlay struct{}

func (*overlay) show([]patch) {}

func (*overlay) hide() {}
