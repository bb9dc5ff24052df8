package desktop

import (
	"fmt"
	"image"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
)

// The countdown is a small plate near the top of the screen. It is made of
// rectangles alone, so that it needs no font and no toolkit, and is the same on every system.
const (
	plateHeight = 56
	digitWidth  = 20
	stroke      = 4
)

// A patch is a rectangle of one colour, as 0xRRGGBB. Later ones lie on top.
type patch struct {
	image.Rectangle
	colour uint32
}

// count shows a countdown, or takes it away. The guard's figure moves only
// with its tick, so the seconds between are counted here.
func (r *reporter) count(c *link.Countdown, now time.Time) {
	if c == nil {
		r.overlay.hide()
		return
	}
	if ends := now.Add(time.Duration(c.Seconds) * time.Second); ends.Sub(r.ends).Abs() > 3*time.Second {
		r.ends = ends
	}
	r.overlay.show(plate(max(0, int(r.ends.Sub(now).Round(time.Second).Seconds())), c.Saving))
}

// plate draws the time left beside an hourglass or, while there is time to save, a disk. The first patch is the whole of it.
func plate(seconds int, saving bool) []patch {
	const white, left, top = 0xffffff, 14, 12
	ground, ink := uint32(0x1c1d2b), uint32(white)
	sign := [][4]int{{0, 0, 24, 4}, {3, 4, 21, 9}, {7, 9, 17, 13}, {10, 13, 14, 19}, {7, 19, 17, 23}, {3, 23, 21, 28}, {0, 28, 24, 32}}
	if saving {
		ground, sign = 0xb9262f, [][4]int{{0, 2, 5, 30}, {21, 2, 26, 30}, {0, 11, 26, 17}, {14, 2, 18, 9}, {0, 27, 26, 30}}
	} else if seconds <= 60 {
		ground, ink = 0xeda21b, 0x1c1d2b
	}
	patches, x := []patch{{colour: ground}}, left
	draw := func(width int, boxes ...[4]int) {
		for _, b := range boxes {
			patches = append(patches, patch{image.Rect(b[0], b[1], b[2], b[3]).Add(image.Pt(x, top)), ink})
		}
		x += width + 6
	}
	draw(32, sign...)
	text := fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	if seconds >= 3600 {
		text = fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	for _, c := range text {
		if c == ':' {
			draw(stroke, [4]int{0, 8, stroke, 12}, [4]int{0, 20, stroke, 24})
		} else {
			draw(digitWidth, segments(c)...)
		}
	}
	patches[0].Rectangle = image.Rect(0, 0, x+left-6, plateHeight)
	return patches
}

// segments returns the strokes of a digit, as on a clock radio.
func segments(digit rune) (lit [][4]int) {
	const w, h, mid = digitWidth, 32, 16 - stroke/2
	all := map[rune][4]int{
		'a': {0, 0, w, stroke}, 'b': {w - stroke, 0, w, mid + stroke}, 'c': {w - stroke, mid, w, h}, 'd': {0, h - stroke, w, h},
		'e': {0, mid, stroke, h}, 'f': {0, 0, stroke, mid + stroke}, 'g': {0, mid, w, mid + stroke},
	}
	for _, name := range strings.Fields("abcdef bc abged abgcd fgbc afgcd afgedc abc abcdefg abcdfg")[digit-'0'] {
		lit = append(lit, all[name])
	}
	return lit
}

// placed scales a plate to a screen, and returns its patches and its place there.
func placed(patches []patch, screen image.Rectangle) (scaled []patch, at image.Rectangle) {
	scale := max(1, screen.Dy()/900)
	for _, p := range patches {
		scaled = append(scaled, patch{image.Rectangle{Min: p.Min.Mul(scale), Max: p.Max.Mul(scale)}, p.colour})
	}
	return scaled, scaled[0].Add(screen.Min).Add(image.Pt((screen.Dx()-scaled[0].Dx())/2, 12*scale))
}
