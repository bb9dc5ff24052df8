package shell

import "context"

// A desktop is everything that the shell asks of the window library. Its
// methods may be called from any goroutine once Run has called started.
type desktop interface {
	// Run is the event loop, and needs the main goroutine. It calls quitting
	// when the OS asks the app to end, and itself ends only after Quit.
	Run(started, quitting func()) error
	Quit()

	OpenWindow(frame) window
	// SetTray must not be called by two goroutines at once.
	SetTray(tray)
	// TrayShown reports whether the user can see the tray icon just now.
	TrayShown() bool

	// PickPath returns "" when the user cancels.
	PickPath(ctx context.Context, mode pickMode, title, fileName string) (string, error)
	Copy(text string) error
	OpenURL(url string) error
	// StartAtLogin has the OS run this program with args, or stop doing so.
	StartAtLogin(on bool, args []string) error
}

// A window shows the page.
type window interface {
	Raise()
	Focused() bool
	Load(url string)
	// Destroy frees the webview. The window cannot be shown again.
	Destroy()
}

// A frame describes a new window.
type frame struct {
	Title         string
	URL           string
	Width, Height int
	Resizable     bool
	Devtools      bool // F12 opens them

	OnClose    func() // the user asked to close it; it stays until Destroy
	OnMinimise func()
	OnBlur     func() // it lost the keyboard's focus
	OnLoad     func() // the top frame holds a new document
}

// A tray is the icon's tooltip and menu.
type tray struct {
	Title   string
	Tooltip string
	Menu    []menuItem
	OnClick func()
}

// A menuItem with Items is a submenu. With no OnClick either it is a line of
// text, and with no Label it is a separator.
type menuItem struct {
	Label   string
	OnClick func()
	Items   []menuItem
}

func (m menuItem) isText() bool { return m.Label != "" && m.OnClick == nil && m.Items == nil }

// pickMode is the kind of file dialog.
type pickMode string

const (
	pickFile   pickMode = "open"
	pickFolder pickMode = "folder"
	pickSave   pickMode = "save"
)
