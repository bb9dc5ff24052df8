package engine

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

const (
	presenceEvery = 3 * time.Second
	noticeLife    = time.Minute // an older warning would only mislead
)

// A seat is what the engine knows of an account, beyond what a snapshot shows.
type seat struct {
	*household.Seat
	askedAt time.Time // when "Who is playing?" last waited for an answer

	// host is the child who had time and handed over. Until the next can play, a game goes on at their cost.
	host       family.ID
	resting    bool // the desktop server was told that its next report can wait
	presence   service.Presence
	presenceAt time.Time
	away       bool

	inUse, lock   bool  // the desktop was in use at the last tick; it is to be locked
	school        []int // the processes that are for school
	administrator bool
	rankAt        time.Time // when that was asked
	warned        household.Notice
	warnedAt      time.Time

	notices   []household.Notice
	noticedAt time.Time
	closeTabs []string
	ask       []games.Process
	open      string // a saved page, for the browser

	day                    rules.Date // of the two below
	lockedPlay, appMissing time.Duration

	appSeen, appRestarted time.Time // zero unless the app should be running
	parentSeen            time.Time // when parent mode last ended in the app
	absence               absence
}

func (e *Engine) seat(account string) *seat {
	if e.seats[account] == nil {
		e.house.Seats[account] = new(household.Seat)
		e.seats[account] = &seat{Seat: e.house.Seats[account]}
	}
	return e.seats[account]
}

// sees returns the desktop server's report, while that is fresh.
func (s *seat) sees(now time.Time) link.Report {
	if now.Sub(s.ReportedAt) > link.MaxAge {
		return link.Report{}
	}
	return s.Report
}

// tell leaves out a warning that was just given, as a site is a new game each time that it comes into view.
func (s *seat) tell(now time.Time, n household.Notice) {
	if n.Call == referee.Warn {
		last := s.warned
		if same := (last.Verdict.Left <= time.Minute) == (n.Verdict.Left <= time.Minute); last.Game == n.Game && same && (last.Verdict.Left-n.Verdict.Left).Abs() < time.Minute && now.Sub(s.warnedAt) < time.Minute {
			return
		}
		s.warned, s.warnedAt = n, now
	}
	s.notices, s.noticedAt = append(s.notices[max(0, len(s.notices)-3):], n), now
}

// raise brings the account's window to the front.
func (s *seat) raise() { s.Attention = rand.Text() }

func (s *seat) closeTab(game *sighting) {
	if game.tab && !slices.Contains(s.closeTabs, game.game) {
		s.closeTabs = append(s.closeTabs, game.game)
	}
}

// checkPresence decides whether anyone is at an account's screen. Only the OS
// is believed, since any program of the child's can claim that it is locked.
func (e *Engine) checkPresence(ctx context.Context, account string) {
	s, now := e.seat(account), e.house.Now
	if now.Sub(s.presenceAt).Abs() >= presenceEvery || s.sees(now).Away != s.away {
		s.presence, s.presenceAt = e.computer.Presence(ctx, account), now
	}
	away := s.presence == service.Away
	if away == s.away {
		return
	}
	e.changed()
	// Only at the moment of locking, since a parent's command may well come while the screen is locked.
	if s.away = away; away {
		s.askedAt = time.Time{}
		e.vacate(account)
	}
}

// vacate ends all that depended on one person staying at an account's screen.
func (e *Engine) vacate(account string) {
	s := e.seat(account)
	if s.host = ""; s.Chosen != "" || !s.ParentUntil.IsZero() {
		s.Chosen, s.ParentUntil = "", time.Time{}
		e.changed()
	}
	for v := range e.visits {
		if v.account == account && v.token != "" {
			v.endParentMode()
		}
	}
}

// childBegins ends parent mode on an account's screen, where a child now is.
// Otherwise their game would close onto the parent's view.
func (e *Engine) childBegins(account string) {
	for v := range e.visits {
		if v.account == account && v.token != "" && !v.command {
			v.endParentMode()
		}
	}
}

// interrupt is for after sleep, when anyone may be at the screen.
func (e *Engine) interrupt() {
	for account, s := range e.seats {
		e.vacate(account)
		if s.askedAt = (time.Time{}); !s.appSeen.IsZero() {
			s.appSeen = e.house.Now
		}
	}
}
