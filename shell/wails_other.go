//go:build !linux

package shell

import (
	"context"
	"strings"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"
)

// native is empty on Windows and macOS, where Wails does all that is needed.
type native struct{}

func loadNative() native { return native{} }

func (d *wails) followTheme() {}

func (d *wails) watchMinimise(w *wailsWindow, minimised func()) {
	w.view.OnWindowEvent(events.Common.WindowMinimise, func(*application.WindowEvent) { minimised() })
}

func (d *wails) PickPath(_ context.Context, mode pickMode, title, fileName string) (path string, err error) {
	parent := d.app.Window.Current()
	if mode == pickSave {
		path, err = d.app.Dialog.SaveFileWithOptions(&application.SaveFileDialogOptions{
			Title: title, Filename: fileName, Window: parent, CanCreateDirectories: true,
		}).PromptForSingleSelection()
	} else {
		path, err = d.app.Dialog.OpenFileWithOptions(&application.OpenFileDialogOptions{
			Title: title, Window: parent, CanCreateDirectories: true,
			CanChooseFiles: mode == pickFile, CanChooseDirectories: mode == pickFolder,
		}).PromptForSingleSelection()
	}
	// On Windows, Cancel comes back as an error that Wails does not export.
	if err != nil && strings.Contains(err.Error(), "cancelled") {
		return "", nil
	}
	return path, err
}
