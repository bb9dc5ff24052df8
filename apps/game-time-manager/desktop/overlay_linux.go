package desktop

import (
	"cmp"
	"image"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"
)

// An overlay is an X11 window that the window manager leaves alone, so it gets no
// focus and lies above a full-screen game. Its input shape is empty, so clicks go through.
type overlay struct {
	x      *xgb.Conn
	window xproto.Window
	pen    xproto.Gcontext
	screen image.Rectangle
}

func (o *overlay) show(patches []patch) {
	if o.x == nil && o.open() != nil { // there is no display, or it is Wayland's alone
		o.hide()
		return
	}
	patches, at := placed(patches, o.screen)
	const place = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight | xproto.ConfigWindowStackMode
	xproto.ConfigureWindow(o.x, o.window, place, []uint32{uint32(at.Min.X), uint32(at.Min.Y), uint32(at.Dx()), uint32(at.Dy()), xproto.StackModeAbove})
	// As the window's background, the picture is redrawn by the server whenever it is uncovered.
	picture, _ := xproto.NewPixmapId(o.x) // a failure shows below
	xproto.CreatePixmap(o.x, xproto.Setup(o.x).DefaultScreen(o.x).RootDepth, picture, xproto.Drawable(o.window), uint16(at.Dx()), uint16(at.Dy()))
	for _, p := range patches {
		xproto.ChangeGC(o.x, o.pen, xproto.GcForeground, []uint32{p.colour})
		xproto.PolyFillRectangle(o.x, xproto.Drawable(picture), o.pen, []xproto.Rectangle{{X: int16(p.Min.X), Y: int16(p.Min.Y), Width: uint16(p.Dx()), Height: uint16(p.Dy())}})
	}
	xproto.ChangeWindowAttributes(o.x, o.window, xproto.CwBackPixmap, []uint32{uint32(picture)})
	xproto.FreePixmap(o.x, picture)
	xproto.MapWindow(o.x, o.window)
	if xproto.ClearAreaChecked(o.x, false, o.window, 0, 0, 0, 0).Check() != nil {
		o.hide()
	}
}

func (o *overlay) open() (err error) {
	if o.x, err = xgb.NewConn(); err != nil {
		return err
	}
	s := xproto.Setup(o.x).DefaultScreen(o.x)
	o.screen = image.Rect(0, 0, int(s.WidthInPixels), int(s.HeightInPixels))
	if xinerama.Init(o.x) == nil { // the middle of two monitors is between them
		if all, err := xinerama.QueryScreens(o.x).Reply(); err == nil && len(all.ScreenInfo) > 0 {
			m := all.ScreenInfo[0]
			o.screen = image.Rect(0, 0, int(m.Width), int(m.Height)).Add(image.Pt(int(m.XOrg), int(m.YOrg)))
		}
	}
	window, windowErr := xproto.NewWindowId(o.x)
	pen, penErr := xproto.NewGcontextId(o.x)
	if err := cmp.Or(windowErr, penErr, shape.Init(o.x)); err != nil {
		return err
	}
	const name = "Game Time countdown"
	o.window, o.pen = window, pen
	xproto.CreateWindow(o.x, s.RootDepth, window, s.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, s.RootVisual, xproto.CwOverrideRedirect, []uint32{1})
	xproto.ChangeProperty(o.x, xproto.PropModeReplace, window, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(name)), []byte(name))
	xproto.CreateGC(o.x, pen, xproto.Drawable(window), 0, nil)
	return shape.RectanglesChecked(o.x, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, window, 0, 0, nil).Check()
}

// hide closes the connection, and the window goes with it.
func (o *overlay) hide() {
	if o.x != nil {
		o.x.Close()
		o.x = nil
	}
}
