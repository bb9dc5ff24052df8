package desktop

// A view is what is on the screen now.
type view struct {
	windows    []int // the processes with a visible window
	allWindows bool  // no window is missing from them
	front      int   // the process with the foreground window
}
