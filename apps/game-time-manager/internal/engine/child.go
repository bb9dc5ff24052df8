package engine

import (
	"context"
	"reflect"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
)

// What a child can do. None of it gains time but a quiz or a chore, which the caller has checked.

// Choose says who is playing at an account; "" is nobody. It also ends a parent's
// turn there, which needs no PIN as it gains no time.
func (e *Engine) Choose(ctx context.Context, account string, child family.ID) {
	e.do(ctx, func() {
		if child != "" {
			e.noteOnce(child, family.Event{Kind: family.Chosen})
			e.childBegins(account)
		}
		s := e.seat(account)
		if last := e.house.Player(account); last != nil && !e.house.Standing(last).Blocked() {
			s.host = last.ID
		}
		s.Chosen, s.ParentUntil = child, time.Time{}
		e.changed()
		e.tick(ctx, false)
	})
}

// Request puts a child's wish for more time in the parent's inbox.
func (e *Engine) Request(ctx context.Context, child family.ID, b rules.Budget, length time.Duration, reason string) {
	e.do(ctx, func() {
		e.alert(child, family.Event{Kind: family.Asked, Length: length, Text: reason, Budget: b.Other()})
	})
}

// Note records what a child did of their own accord: a chore, or a choice of look.
func (e *Engine) Note(ctx context.Context, drafts ...family.Draft) {
	e.do(ctx, func() {
		e.write(drafts...)
		e.tick(ctx, false)
	})
}

// See records that a child has read a parent's answer.
func (e *Engine) See(ctx context.Context, child, answer family.ID) {
	e.do(ctx, func() {
		e.house.Device.Players[child].Seen = answer
		e.changed()
	})
}

// Permit judges a game that is about to be started at an account, and notes a refusal.
func (e *Engine) Permit(ctx context.Context, account, game string) (v rules.Verdict) {
	e.do(ctx, func() {
		if v = e.house.Verdict(account, game); v.Blocked() {
			e.noteOnce(e.house.PlayerID(account), family.Event{Kind: family.Refused, Game: game, Text: string(v.Reason)})
		}
	})
	return v
}

// KeepQuiz stores a child's progress, and counts the marks and minutes that it has just brought.
func (e *Engine) KeepQuiz(ctx context.Context, child family.ID, progress quiz.Progress, gained rules.Tally) {
	e.do(ctx, func() {
		if player := e.house.Device.Players[child]; player != nil && !reflect.DeepEqual(player.Quiz, progress) {
			if player.Quiz = progress.Clone(); !gained.IsZero() {
				e.count(child, rules.Games, e.house.Today(), gained)
			}
			e.changed()
		}
	})
}

// A Try is what came of typing a secret.
type Try struct {
	Opened bool
	// TooSoon says that it was not looked at. Wait is how long it is until the next will be.
	TooSoon bool
	Wait    time.Duration
}

// Try checks a secret, and tells the parent of a wrong one.
func (e *Engine) Try(ctx context.Context, lock family.Lock, secret string) (t Try) {
	e.do(ctx, func() {
		tries, now := e.house.Device.TriesOf(lock), e.house.Now
		if t.TooSoon = tries.Wait(now) > 0; t.TooSoon {
			t.Wait = tries.Wait(now)
		} else if t.Opened = e.house.Family.Hash(lock).Matches(secret); t.Opened {
			*tries = pin.Tries{}
			e.changed()
		} else {
			*tries = tries.Fail(now)
			t.Wait = tries.Wait(now)
			e.alert(lock.Child, family.Event{Kind: family.WrongPIN})
		}
	})
	return t
}
