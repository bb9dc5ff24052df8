// Package assets embeds the built page and the product's icons.
//
// The page's source is in ui/; `npm run build` writes page/, with its
// English compiled in. It is committed so that `go build` needs no Node.
package assets

import (
	"embed"
	"io/fs"
)

//go:embed page
var page embed.FS

// Page returns the files of the built page, with index.html at the root.
func Page() fs.FS {
	files, _ := fs.Sub(page, "page") // fails only for a malformed name
	return files
}

// AppIcon is the window's icon, a PNG of 256 by 256.
//
//go:embed icons/app.png
var AppIcon []byte

// TrayIcon is the tray's icon, a PNG of 64 by 64 that reads on light and dark bars.
//
//go:embed icons/tray.png
var TrayIcon []byte
