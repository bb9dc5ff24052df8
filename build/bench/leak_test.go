//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"image"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// A goroutine of the program's, in Go's dump. The runtime's own are created by it.
var goroutine = regexp.MustCompile(`(?m)^created by (\S+)`)

// endure repeats a step, and reports what the second half added to the first.
// Goroutines are counted as the app ends, and compared with a run of two steps.
func (d *desk) endure(times int, open func() *windowtest.App, step func(app *windowtest.App, i int)) {
	var app *windowtest.App
	done := 0
	repeat := func(n int) {
		for range n {
			done++
			step(app, done)
		}
		time.Sleep(3 * time.Second)
	}
	goroutines := func() (list []string) {
		d.Run("kill", fmt.Sprintf("-%d", syscall.SIGQUIT), fmt.Sprint(app.PID()))
		app.WaitExit()
		for _, match := range goroutine.FindAllStringSubmatch(app.Output(), -1) {
			if !strings.HasPrefix(match[1], "runtime.") {
				list = append(list, match[1])
			}
		}
		if d.clear(); len(list) == 0 {
			d.b.Fatal("the app printed no goroutines")
		}
		return list
	}

	app = open()
	repeat(2)
	few := goroutines()
	app = open()
	repeat(times / 2)
	half, processes := d.megabytes("half way", "Pss"), len(d.running())
	repeat(times / 2)
	end := d.megabytes("at the end", "Pss")
	d.b.ReportMetric(half, "half-MB")
	d.b.ReportMetric(end, "end-MB")
	d.b.ReportMetric(100*(end-half)/half, "%growth")
	left := max(0, len(d.running())-processes)
	if many := goroutines(); len(many) > len(few) {
		d.b.Logf("goroutines were created by %v, and after two steps by %v", many, few)
		left += len(many) - len(few)
	}
	d.b.ReportMetric(float64(left), "left")
}

func BenchmarkTurns(b *testing.B) {
	d, replies := newDesk(b), 0
	model := llmtest.NewFunc(b, func(llmtest.Request) llmtest.Step {
		replies++
		return llmtest.Say(fmt.Sprintf("Here is **reply %d**. It has a second sentence, and a list:\n\n- one\n- two", replies))
	})
	d.Env = append(d.Env, model.Env()...)
	d.endure(500, func() *windowtest.App { return d.open(d.chatApp()) }, func(app *windowtest.App, i int) {
		app.Eval(fmt.Sprintf(`timing.turn("Question %d.")`, i), nil)
	})
}

// BenchmarkPanels opens and closes the chess board with the mouse. The inspector
// only finds the buttons, in an earlier run: it keeps every frame that it has seen.
func BenchmarkPanels(b *testing.B) {
	d := newDesk(b)
	s := d.screen()
	d.Run("agentforge", "call", "chess-game", "new_game", `{"color": "white"}`)
	app, home := d.open("chess-game"), s.findButton()
	place := func(name string) (at image.Point) {
		app.Eval(fmt.Sprintf("timing.place(%q)", name), &at)
		return at
	}
	opener := place("Continue")
	d.click(opener)
	app.Frame(".squares").WaitText("600")
	closer := place("Close panel")
	time.Sleep(time.Second)
	board := s.pixels(home.Sub(image.Pt(300, 0)), 300, 1)
	d.click(closer)
	s.waitButton(home)
	d.clear()

	d.endure(100, func() *windowtest.App {
		defer s.waitButton(home)
		return d.Start("run", "chess-game")
	}, func(*windowtest.App, int) {
		d.click(opener)
		d.Until("the board", func() bool { return bytes.Equal(s.pixels(home.Sub(image.Pt(300, 0)), 300, 1), board) })
		d.click(closer)
		s.waitButton(home)
	})
}

func BenchmarkTrips(b *testing.B) {
	d := newFamily(b)
	s := d.screen()
	open := func() *windowtest.App {
		app := d.Start("run", "--hidden")
		d.Until("the tray", func() bool { return d.tray.Menu()["Open"] != 0 })
		return app
	}
	open()
	d.tray.Click()
	button := s.findButton()
	d.clear()
	d.endure(100, open, func(*windowtest.App, int) {
		d.tray.Click()
		s.waitButton(button)
		d.closeWindow()
	})
}
