package games

import "testing"

func TestAProcessBelongsToWhoeverSignedIn(t *testing.T) {
	const root, parent, child, unset = "0", "1000", "1001", "4294967295"
	for name, c := range map[string]struct{ uid, login, guardsLogin, want string }{
		"the child's own":                   {child, child, unset, child},
		"started with sudo":                 {root, child, unset, child},
		"started with the parent's su":      {parent, child, unset, child},
		"started by a system service":       {child, unset, unset, child},
		"started for the child by root":     {child, root, unset, child},
		"from the guard's own sign-in":      {child, parent, parent, child},
		"on a kernel that keeps no sign-in": {child, "", "", child},
	} {
		if got := owner(c.uid, c.login, c.guardsLogin); got != c.want {
			t.Errorf("%s: it belongs to %s, want %s", name, got, c.want)
		}
	}
}
