package server

import (
	"math/rand/v2"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
)

// A purse is one day's minutes, kept by the plainest sums.
type purse struct{ extra, budget int }

func (p *purse) spend(n int) {
	extra := min(n, p.extra)
	p.extra, p.budget = p.extra-extra, max(0, p.budget-(n-extra))
}

func TestBanksChoresTakingAwayAndUndoAddUp(t *testing.T) {
	t.Parallel()
	const daily, bank, pay = 4, 6, 3
	for seed := range *seeds {
		h, dice := newHousehold(t), rand.New(rand.NewPCG(seed, 2))
		h.parent("set_rules", vars{"daily_minutes": daily, "carry_over_minutes": bank, "clear": []string{"weekly"}})
		h.parent("add_chore", vars{"name": "Dishes", "minutes": pay})
		want, paid := purse{0, daily}, false
		for step := range 60 {
			n, before, paidBefore, changed := 1+dice.IntN(8), want, paid, false
			switch dice.IntN(7) {
			case 0:
				h.parent("grant", vars{"minutes": n})
				want.extra, changed = want.extra+n, true
			case 1:
				h.parent("grant", vars{"minutes": -n})
				want.spend(n)
				changed = want != before
			case 2:
				if h.must("claim_chore", vars{"chore": "Dishes"}); !paid {
					h.parent("answer", vars{"item": h.told(family.Claimed).ID, "answer": "yes"})
					want.extra, paid, changed = want.extra+pay, true, true
				}
			case 3, 4:
				if n = min(n/2, want.extra+want.budget); n > 0 {
					h.play("roblox", minutes(n))
					want.spend(n)
				}
			case 5:
				days := 1 + n/7
				h.reboot(time.Duration(days) * oneDay)
				want, paid = purse{0, daily + min(bank, want.budget+(days-1)*daily)}, false
			default:
				h.reboot(time.Minute)
			}
			if changed && dice.IntN(3) == 0 {
				h.parent("undo_change", nil)
				if want = before; paid != paidBefore {
					h.parent("answer", vars{"item": h.told(family.Claimed).ID, "answer": "no"})
					paid = false
				}
			}
			if got := h.status().Remaining; got != 60*(want.extra+want.budget) {
				t.Fatalf("seed %d, step %d: %d seconds are left, want %+v", seed, step, got, want)
			}
		}
	}
}
