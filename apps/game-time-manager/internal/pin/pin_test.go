package pin

import (
	"bytes"
	"regexp"
	"testing"
	"time"
)

var cheap = Cost{Passes: 1, KiB: 8}

func TestASecretMatchesAsAKeyboardMayTypeIt(t *testing.T) {
	hash := New("4821ab", cheap)
	for typed, want := range map[string]bool{"4821ab": true, " 4821ab\n": true, "４８２１ａｂ": true, "4821AB": false, "4821a": false, "48 21ab": false, "": false} {
		if hash.Matches(typed) != want {
			t.Errorf("%q matches: want %t", typed, want)
		}
	}
	if (Hash{}).Matches("") {
		t.Error("no secret matches the empty one")
	}
	if bytes.Equal(hash.Key, New("4821ab", cheap).Key) {
		t.Error("two hashes of one secret are alike")
	}
}

func TestTheStandardCost(t *testing.T) {
	if got := New("4821", Cost{}).Cost; got != (Cost{Passes: 2, KiB: 19456}) {
		t.Errorf("got %+v", got)
	}
}

func TestARecoveryCodeSurvivesPaper(t *testing.T) {
	if code := NewRecoveryCode(); !regexp.MustCompile(`^([A-Z2-7]{4}-){3}[A-Z2-7]{4}$`).MatchString(code) || code == NewRecoveryCode() {
		t.Errorf("got %q", code)
	}
	for _, copied := range []string{"BOIL-2345", "boil 2345", "801L2345", " ＢＯＩＬ－２３４５ "} {
		if got := PlainCode(copied); got != "BOIL2345" {
			t.Errorf("%q is read as %q", copied, got)
		}
	}
}

func TestTheWaitDoublesFromTheThirdWrongTryUpToAnHour(t *testing.T) {
	now, tries := time.Now(), Tries{}
	seconds := map[int]time.Duration{1: 0, 2: 0, 3: 15, 4: 30, 5: 60, 10: 1920, 11: 3600, 100: 3600}
	for n := 1; n <= 100; n++ {
		tries = tries.Fail(now)
		if want, ok := seconds[n]; ok && tries.Wait(now) != want*time.Second {
			t.Errorf("after %d, the wait is %v", n, tries.Wait(now))
		}
	}
	if wait := tries.Wait(now.Add(2 * time.Hour)); wait != 0 {
		t.Errorf("two hours on, the wait is %v", wait)
	}
}
