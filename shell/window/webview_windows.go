package window

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func takeStreams() (pipe, error) { return pipe{os.Stdin, os.Stdout}, nil }

// prepare looks for WebView2 where Microsoft's loader does. Wails would end the process without a word.
func prepare() error {
	const runtime = `Software\Microsoft\EdgeUpdate\ClientState\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`
	for _, root := range []registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER} {
		key, err := registry.OpenKey(root, runtime, registry.QUERY_VALUE|registry.WOW64_32KEY)
		if err != nil {
			continue
		}
		folder, _, _ := key.GetStringValue("EBWebView")
		key.Close()
		if _, err := os.Stat(folder); err == nil {
			return nil
		}
	}
	return errors.New("the window needs Microsoft's WebView2 Runtime: install it from https://developer.microsoft.com/microsoft-edge/webview2/, then open AgentForge again")
}

// explain uses a message box, since a toast may be switched off and a double click has no terminal.
func explain(why string) {
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(why), windows.StringToUTF16Ptr("AgentForge"), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
}
