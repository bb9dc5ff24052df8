package window

// prepare has nothing to check: WebKit is part of macOS.
func prepare() error { return nil }
