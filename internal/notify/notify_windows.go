package notify

import (
	"context"
	"runtime"

	"git.sr.ht/~jackmordaunt/go-toast/v2/wintoast"
)

// Show shows the note as a toast.
func (n Note) Show(context.Context) error {
	runtime.LockOSThread() // for COM
	defer runtime.UnlockOSThread()
	if err := wintoast.SetAppData(wintoast.AppData{AppID: n.From}); err != nil {
		return err
	}
	return wintoast.Push(n.From, n.toastXML())
}
