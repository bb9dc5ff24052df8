// Package notify shows a desktop notification, which takes no focus and makes no sound.
package notify

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// A Note is one notification.
type Note struct {
	From, Title, Body string
	// Urgent asks for it to be shown even over a full-screen program.
	Urgent bool
}

// toastXML is the note as a Windows toast.
func (n Note) toastXML() string {
	escape := func(text string) string {
		var b strings.Builder
		_ = xml.EscapeText(&b, []byte(text)) // a Builder cannot fail
		return b.String()
	}
	scenario := ""
	if n.Urgent {
		scenario = ` scenario="urgent"`
	}
	return fmt.Sprintf(`<toast duration="long"%s><visual><binding template="ToastGeneric"><text>%s</text><text>%s</text></binding></visual><audio silent="true"/></toast>`,
		scenario, escape(n.Title), escape(n.Body))
}
