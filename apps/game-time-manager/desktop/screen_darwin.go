package desktop

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// frontWindow needs the Accessibility permission for the title.
const frontWindow = `tell application "System Events" to tell (first process whose frontmost is true)
	set answer to (unix id as text) & linefeed
	if exists window 1 then set answer to answer & (name of window 1)
	return answer
end tell`

// screen looks only every few seconds, because each look starts two programs.
type screen struct {
	last view
	next time.Time
}

func (*screen) close() {}

func (s *screen) look(ctx context.Context) view {
	if time.Now().Before(s.next) {
		return s.last
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var v view
	v.notePresence(ctx)
	if out, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-e", frontWindow).Output(); err == nil {
		pid, title, _ := strings.Cut(string(out), "\n")
		v.front, _ = strconv.Atoi(pid)
		v.title, v.windows, v.seesTitles = title, []int{v.front}, true
	}
	s.last, s.next = v, time.Now().Add(3*time.Second)
	return v
}
