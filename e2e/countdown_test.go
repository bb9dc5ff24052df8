package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// fillScreen opens the game's window, all green, and prints each key and click that it gets.
func fillScreen() {
	x, err := xgb.NewConn()
	if err != nil {
		panic(err)
	}
	s := xproto.Setup(x).DefaultScreen(x)
	window, _ := xproto.NewWindowId(x)
	xproto.CreateWindow(x, s.RootDepth, window, s.Root, 0, 0, 300, 200, 0, xproto.WindowClassInputOutput, s.RootVisual,
		xproto.CwBackPixel|xproto.CwEventMask, []uint32{0x00ff00, xproto.EventMaskKeyPress | xproto.EventMaskButtonPress})
	xproto.ChangeProperty(x, xproto.PropModeReplace, window, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(gameFile)), []byte(gameFile))
	xproto.MapWindow(x, window)
	for {
		switch event, err := x.WaitForEvent(); event.(type) {
		case xproto.KeyPressEvent:
			fmt.Println("key")
		case xproto.ButtonPressEvent:
			fmt.Println("click")
		case nil:
			if err == nil {
				return
			}
		}
	}
}

// colourAt is that of a pixel of the screen, as RRGGBB.
func (f *family) colourAt(x, y int) string {
	return strings.TrimSpace(f.Run("import", "-silent", "-window", "root", "-crop", fmt.Sprintf("1x1+%d+%d", x, y), "-depth", "8", "-format", "%[hex:p{0,0}]", "info:"))
}

func TestTheCountdownLiesOverAFullScreenGameAndTakesNothingFromIt(t *testing.T) {
	const middle, top = 700, 16
	f := newFamily(t)
	f.Write("bin/spd-say", "#!/bin/sh\ncat >> "+f.Path("spoken"))
	f.setUp()
	f.Env = append(f.Env, "FULL_SCREEN=1")
	ended := f.start()
	f.Until("the game's window", func() bool { return strings.Contains(f.Run("wmctrl", "-l"), gameFile) })
	f.Run("wmctrl", "-r", gameFile, "-b", "add,fullscreen")
	f.Run("wmctrl", "-a", gameFile)
	f.Until("the game to fill the screen", func() bool { return f.colourAt(middle, top) == "00FF00" })

	f.call("set_rules", `{"daily_minutes": 4, "grace_seconds": 12}`)
	f.Until("the last minutes", func() bool { return f.colourAt(middle, top) == "1C1D2B" })
	f.Run("xdotool", "mousemove", strconv.Itoa(middle), strconv.Itoa(top), "click", "1", "key", "a")
	f.Until("a spoken warning", func() bool {
		spoken, _ := os.ReadFile(f.Path("spoken"))
		return strings.Contains(string(spoken), "4 minutes left")
	})
	f.call("grant", `{"minutes": -10}`)
	f.Until("the time to save", func() bool { return f.colourAt(middle, top) == "B9262F" })
	f.Run("xdotool", "key", "s")
	if got := strings.Fields(ended()); !slices.Equal(got, []string{"click", "key", "key", "saved"}) {
		t.Errorf("the game got %q", got)
	}
	f.Until("the countdown to go", func() bool { return f.colourAt(middle, top) != "B9262F" })
}

func TestAParentDragsHoursAndTheAnswerComesWhereTheyPressed(t *testing.T) {
	f := newFamily(t)
	app := f.setUp()
	app.Click("Rules")
	app.WaitText("The coming week")
	var at struct{ From, To, Y int }
	app.Eval(`(track => (track.scrollIntoView({block: "center"}), (box => ({
		From: Math.round(box.left + box.width * 15.2 / 24), To: Math.round(box.left + box.width * 17.8 / 24), Y: Math.round(box.top + 9),
	}))(track.getBoundingClientRect())))(document.querySelector(".week .track"))`, &at)
	window, y := strings.TrimSpace(f.Run("xdotool", "getactivewindow")), strconv.Itoa(at.Y)
	f.Run("xdotool", "mousemove", "--window", window, strconv.Itoa(at.From), y, "mousedown", "1", "mousemove", "--window", window, strconv.Itoa(at.To), y, "mouseup", "1")
	app.WaitText("15:00–18:00")
	app.Click("Copy Monday to the other school days")
	app.WaitText("Fri\n15:00–18:00")
	app.Key("Down", "Down", "Right", "shift+Right")
	app.WaitText("15:00–19:00")
	app.Click("Save the rules")
	app.Wait(`document.querySelector(".toast")?.innerText.includes("Monday to Tuesday 15:00–18:00, Wednesday 15:00–19:00, Thursday to Friday 15:00–18:00")`)
	app.Wait(`document.querySelector(".conversation").getBoundingClientRect().height === 0`)
}
