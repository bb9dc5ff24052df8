package service

import (
	"slices"
	"strconv"
	"strings"
)

// Presence is what the OS says about an account's place at the screen.
type Presence int

// The presences. Unknown is charged like Present.
const (
	Unknown Presence = iota
	Present
	Away // every session of the account is locked, or switched away from
)

// A session is one graphical sign-in.
type session struct{ active, locked bool }

func presence(sessions []session) Presence {
	switch {
	case len(sessions) == 0:
		return Unknown
	case slices.Contains(sessions, session{active: true}):
		return Present
	}
	return Away
}

// peopleInPasswd returns the uids in /etc/passwd that a person can sign in to.
func peopleInPasswd(passwd string) []string {
	var accounts []string
	for line := range strings.Lines(passwd) {
		f := strings.Split(strings.TrimSpace(line), ":")
		if len(f) != 7 || strings.HasSuffix(f[6], "nologin") || strings.HasSuffix(f[6], "false") {
			continue
		}
		if uid, _ := strconv.Atoi(f[2]); uid >= 1000 && uid < 61000 {
			accounts = append(accounts, f[2])
		}
	}
	return accounts
}
