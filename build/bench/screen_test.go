//go:build linux

package bench

import (
	"bytes"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentforge/harness/windowtest"
)

// accent is one pixel of a card's main button, as the X server holds it. The
// screen is how both programs are watched, so neither runs an inspector.
var accent = []byte{0xdd, 0x50, 0x53}

type screen struct {
	*desk
	conn *xgb.Conn
	info *xproto.ScreenInfo
}

func (d *desk) screen() screen {
	xgb.Logger.SetOutput(io.Discard) // it remarks that the server asks for no password
	i := slices.IndexFunc(d.Env, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })
	conn, err := xgb.NewConnDisplay(strings.TrimPrefix(d.Env[i], "DISPLAY="))
	d.check(err)
	d.b.Cleanup(conn.Close)
	return screen{d, conn, xproto.Setup(conn).DefaultScreen(conn)}
}

func (s screen) pixels(at image.Point, width, height uint16) []byte {
	reply, err := xproto.GetImage(s.conn, xproto.ImageFormatZPixmap, xproto.Drawable(s.info.Root), int16(at.X), int16(at.Y), width, height, ^uint32(0)).Reply()
	s.check(err)
	return reply.Data
}

// findButton waits for a card's main button, and returns a point in the lowest.
func (s screen) findButton() (at image.Point) {
	const wide = 60 // more than any icon
	s.Until("a button on the screen", func() bool {
		all, run := s.pixels(image.Point{}, s.info.WidthInPixels, s.info.HeightInPixels), 0
		for i := len(all)/4 - 1; i >= 0; i-- {
			if run++; !bytes.HasPrefix(all[4*i:], accent) {
				run = 0
			} else if run == wide {
				at = image.Pt(i%int(s.info.WidthInPixels)+wide/2, i/int(s.info.WidthInPixels))
				return true
			}
		}
		return false
	})
	return at
}

func (s screen) hasButton(at image.Point) bool { return bytes.HasPrefix(s.pixels(at, 1, 1), accent) }

func (s screen) waitButton(at image.Point) {
	began := time.Now()
	for tick := time.Tick(5 * time.Millisecond); !s.hasButton(at); <-tick {
		if time.Since(began) > windowtest.Patience {
			s.b.Fatalf("no button came at %v", at)
		}
	}
}
