package guard

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

const (
	presenceEvery = 3 * time.Second
	noticeLife    = time.Minute // an older warning would only mislead
)

// A seat is one OS account's place at the computer. None of it is saved, so
// the choice of player and a parent's turn both end with a restart.
type seat struct {
	chosen      string    // the child who said they are playing
	parentUntil time.Time // a parent is playing
	askedAt     time.Time // when "Who is playing?" last waited for an answer
	language    string
	settingUp   bool // the last page of set-up awaits the parent

	report     link.Report
	reportedAt time.Time
	resting    bool // the desktop server was told that its next report can wait
	presence   service.Presence
	presenceAt time.Time
	away       bool

	notices   []link.Notice
	noticedAt time.Time
	closeTabs []string
	ask       []games.Process
	open      string // a saved page, for the browser
	attention string
	closed    closing

	day                    rules.Date // of the two below
	lockedPlay, appMissing time.Duration

	appSeen, appRestarted time.Time // zero unless the app should be running
	parentSeen            time.Time // when parent mode last ended in the app
	absence               absence
}

// A closing is the last game that the guard closed, for the child's card.
type closing struct {
	game, child string
	verdict     rules.Verdict
	at          time.Time
}

func (g *Guard) seat(account string) *seat {
	if g.seats[account] == nil {
		g.seats[account] = new(seat)
	}
	return g.seats[account]
}

// player returns the child at an account, or nil if it has none, or several and none chosen.
func (g *Guard) player(account string) *ledger.Child {
	children := g.childrenOn(account)
	for _, c := range children {
		if len(children) == 1 || c.ID == g.seat(account).chosen {
			return c
		}
	}
	return nil
}

func (g *Guard) playerID(account string) string {
	if child := g.player(account); child != nil {
		return child.ID
	}
	return ""
}

// sees returns the desktop server's report, while that is fresh.
func (s *seat) sees(now time.Time) link.Report {
	if now.Sub(s.reportedAt) > link.MaxAge {
		return link.Report{}
	}
	return s.report
}

func (s *seat) tell(now time.Time, n link.Notice) {
	s.notices, s.noticedAt = append(s.notices[max(0, len(s.notices)-3):], n), now
}

// raise brings the account's window to the front.
func (s *seat) raise() { s.attention = rand.Text() }

func (s *seat) closeTab(game *sighting) {
	if game.tab && !slices.Contains(s.closeTabs, game.game) {
		s.closeTabs = append(s.closeTabs, game.game)
	}
}

// checkPresence decides whether anyone is at an account's screen. The service
// takes the OS's word over that of a program in the child's own account.
func (g *Guard) checkPresence(ctx context.Context, account string) {
	s, now := g.seat(account), g.now()
	claimed := s.sees(now).Away
	if now.Sub(s.presenceAt).Abs() >= presenceEvery {
		s.presence, s.presenceAt = g.computer.Presence(ctx, account), now
	}
	away := s.presence == service.Away || claimed && (!g.config.Service || s.presence == service.Unknown)
	if away != s.away {
		s.away = away
		g.changed()
	}
	if away || claimed {
		g.vacate(account)
	}
}

// vacate ends all that depended on one person staying at an account's screen.
func (g *Guard) vacate(account string) {
	s := g.seat(account)
	if s.chosen != "" || !s.parentUntil.IsZero() {
		s.chosen, s.parentUntil, s.askedAt = "", time.Time{}, time.Time{}
		g.changed()
	}
	for v := range g.visitors {
		if v.account == account && v.token != "" {
			v.endParentMode()
		}
	}
}

// childBegins ends parent mode on an account's screen, where a child now is.
// Otherwise their game would close onto the parent's view.
func (g *Guard) childBegins(account string) {
	for v := range g.visitors {
		if v.account == account && v.token != "" && !v.command {
			v.endParentMode()
		}
	}
}

// interrupt is for after sleep, when anyone may be at the screen.
func (g *Guard) interrupt() {
	for account, s := range g.seats {
		g.vacate(account)
		if !s.appSeen.IsZero() {
			s.appSeen = g.now()
		}
	}
}
