package textprotocol

import (
	"slices"
	"strings"
)

// A Filter passes on the part of a growing reply that is surely prose. What it
// has passed is always the start of the Message that [Decode] will return.
type Filter struct {
	held    string
	begun   bool // the reply opened as prose
	stopped bool // only the whole reply can tell what the rest is
}

// Write takes more of the reply and returns more to show.
func (f *Filter) Write(delta string) string {
	if f.stopped {
		return ""
	}
	f.held += delta
	if !f.begun {
		body := unfence(f.held)
		f.stopped = strings.HasPrefix(body, "{") || strings.HasPrefix(body, Mark)
		if f.stopped || mayBecome(body, Mark, fence, byteOrderMark) {
			return ""
		}
		f.begun = true
	}
	prose, _, marked := strings.Cut(f.held, Mark)
	if f.stopped = marked; !marked {
		prose = prose[:len(prose)-markStart(prose)]
	}
	prose = strings.TrimRight(prose, space)
	f.held = f.held[len(prose):]
	return prose
}

func mayBecome(start string, wholes ...string) bool {
	return slices.ContainsFunc(wholes, func(whole string) bool { return strings.HasPrefix(whole, start) })
}
