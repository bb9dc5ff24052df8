package clock

import (
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database that Go can read
)

// LocalZone names the computer's time zone in a way that [Zone] reads.
func LocalZone() string {
	if name := zoneName(); name != "" {
		if _, ok := Zone(name); ok {
			return name
		}
	}
	return time.Now().Format("UTC-07:00")
}

// Zone finds a zone such as Europe/Berlin or UTC+08:00. It refuses "Local",
// which would follow the OS's setting, and a child can often change that.
func Zone(name string) (*time.Location, bool) {
	if t, err := time.Parse("UTC-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), true
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || strings.EqualFold(name, "localtime") {
		return time.UTC, false
	}
	return zone, true
}
