//go:build linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// running lists all that was started on the desk. Chromium's processes write
// over their environment, so they are found by their parents.
func (d *desk) running() (found []*process.Process) {
	all, err := process.Processes()
	d.check(err)
	var pids []int
	known := append(d.Processes(), d.started...)
	children := map[int][]int{}
	for _, p := range all {
		if slices.Contains(known, int(p.Pid)) && !slices.Contains(d.daemons, int(p.Pid)) {
			pids = append(pids, int(p.Pid))
		}
		if parent, err := p.Ppid(); err == nil {
			children[int(parent)] = append(children[int(parent)], int(p.Pid))
		}
	}
	for i := 0; i < len(pids); i++ {
		found = append(found, &process.Process{Pid: int32(pids[i])})
		for _, child := range children[pids[i]] {
			if !slices.Contains(pids, child) {
				pids = append(pids, child)
			}
		}
	}
	return found
}

func describe(p *process.Process) string {
	if args, _ := p.CmdlineSlice(); len(args) == 2 && args[1] == "guard" {
		return "guard"
	}
	program, _ := p.Exe() // it may just have ended
	return filepath.Base(program)
}

func names(processes []*process.Process) (list []string) {
	for _, p := range processes {
		list = append(list, describe(p))
	}
	return slices.Sorted(slices.Values(list))
}

// megabytes sums one line of smaps_rollup, such as "Pss", over all that runs.
func (d *desk) megabytes(when, field string) (sum float64) {
	var parts []string
	for _, p := range d.running() {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.Pid)) // it may just have ended
		_, rest, _ := strings.Cut(string(text), "\n"+field+":")
		var kib float64
		_, _ = fmt.Sscan(rest, &kib)
		sum += kib * 1024 / 1e6
		parts = append(parts, fmt.Sprintf("%s %.0f", describe(p), kib*1024/1e6))
	}
	d.b.Logf("%s, %s in MB: %s", when, field, strings.Join(parts, ", "))
	return sum
}

// cpuTime is what the scheduler has given to all that runs.
func (d *desk) cpuTime() (sum time.Duration) {
	var parts []string
	for _, p := range d.running() {
		var used unix.Timespec
		_ = unix.ClockGettime(^p.Pid<<3|2, &used) // the clock that clock_getcpuclockid(3) names; it may just have ended
		sum += time.Duration(used.Nano())
		parts = append(parts, fmt.Sprintf("%s %d", describe(p), used.Nano()/1e6))
	}
	d.b.Logf("CPU time so far, in ms: %s", strings.Join(parts, ", "))
	return sum
}
