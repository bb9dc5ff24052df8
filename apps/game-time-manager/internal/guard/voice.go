package guard

import (
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/deck"
)

type vars = rules.Vars

// refuse returns an error that is shown in the caller's language.
func refuse(english string, v vars) error { return rules.Refuse(english, v) }

// A voice puts things into one language's words, as of one moment.
type voice struct {
	phrases  *deck.Deck
	language string
	moment   time.Time
}

func (g *Guard) voice(language string) voice { return voice{g.deck, language, g.now()} }

func (w voice) say(english string, v vars) string { return w.phrases.Say(w.language, english, v) }

func (w voice) list(items []string) string { return strings.Join(items, w.say(", ", nil)) }

// sentences joins whole sentences, which Chinese does with no space.
func (w voice) sentences(all ...string) string {
	return strings.TrimSpace(strings.Join(all, w.say(" ", nil)))
}

// length words a length of time to the nearest minute, or in seconds or days at the extremes.
func (w voice) length(d time.Duration) string {
	minutes := int(d.Round(time.Minute).Minutes())
	switch {
	case d > 0 && d.Round(time.Second) < time.Minute:
		return w.say("${n} s", vars{"n": max(1, int(d.Round(time.Second).Seconds()))})
	case minutes < 60:
		return w.say("${n} min", vars{"n": minutes})
	case minutes > rules.WeekMinutes:
		return w.say("${n} days", vars{"n": (minutes + rules.DayMinutes/2) / rules.DayMinutes})
	case minutes%60 == 0:
		return w.say("${n} h", vars{"n": minutes / 60})
	}
	return w.say("${h} h ${m} min", vars{"h": minutes / 60, "m": minutes % 60})
}

func (w voice) minutes(n int) string { return w.length(time.Duration(n) * time.Minute) }

// left rounds up, so that "0 min" never shows while play goes on.
func (w voice) left(d time.Duration) string { return w.minutes(wholeMinutes(d)) }

func wholeMinutes(d time.Duration) int { return int((d + time.Minute - 1) / time.Minute) }

// weekday names a day of the week, from 0 for Monday.
func (w voice) weekday(n int) string { return w.say(time.Weekday((n+1)%7).String(), nil) }

func (w voice) date(d rules.Date) string {
	t := d.At(0, time.UTC)
	return w.say("${day} ${month}", vars{"day": t.Day(), "month": w.say(t.Format("Jan"), nil)})
}

// when words a moment as briefly as is clear.
func (w voice) when(t time.Time) string {
	t = t.In(w.moment.Location())
	v := vars{"time": rules.ClockOf(t), "date": w.date(rules.DateOf(t))}
	switch today := rules.DateOf(w.moment); rules.DateOf(t) {
	case today:
		return rules.ClockOf(t).String()
	case today.Add(1):
		return w.say("${time} tomorrow", v)
	case today.Add(-1):
		return w.say("${time} yesterday", v)
	}
	return w.say("${time} on ${date}", v)
}

// cause words a reason in a few words, fit for a heading.
func (w voice) cause(why rules.Reason) string {
	switch why {
	case rules.Banned:
		return w.say("This game is not allowed", nil)
	case rules.Grounded:
		return w.say("No games today", nil)
	case rules.Stopped:
		return w.say("A parent has stopped play", nil)
	case rules.Bedtime:
		return w.say("It's bedtime", nil)
	case rules.OffHours:
		return w.say("It's not game time now", nil)
	case rules.WeekSpent:
		return w.say("This week's time is used up", nil)
	case rules.DaySpent:
		return w.say("Today's time is used up", nil)
	case rules.GameSpent:
		return w.say("Today's time for this game is used up", nil)
	case rules.Break:
		return w.say("Time for a break", nil)
	case noPlayer:
		return w.say("Nobody said who is playing", nil)
	case noRules:
		return w.say("The family's settings were lost", nil)
	}
	return ""
}

// outlook says when or how a block ends.
func (w voice) outlook(v rules.Verdict) string {
	switch {
	case !v.Until.IsZero():
		return w.say("You can play again at ${when}.", vars{"when": w.when(v.Until)})
	case v.Reason == rules.WeekSpent:
		return w.say("A new week starts on Monday.", nil)
	case v.Reason == noPlayer:
		return w.say("Choose your name in Game Time first.", nil)
	case v.Reason == noRules:
		return w.say("A parent needs to set up Game Time again.", nil)
	case v.Reason == rules.Banned:
		return w.say("Ask a parent if you think it should be.", nil)
	}
	return w.say("Tomorrow is a new day.", nil)
}

// reason says why play is blocked, and until when.
func (w voice) reason(v rules.Verdict) string {
	return w.say("${cause}. ${outlook}", vars{"cause": w.cause(v.Reason), "outlook": w.outlook(v)})
}

func (w voice) warning(game string, v rules.Verdict) link.Notice {
	n := link.Notice{Urgent: v.Left <= time.Minute}
	left := vars{"n": wholeMinutes(v.Left), "game": game}
	n.Title, n.Body = w.say("${n} minutes left", left), w.say("Start thinking about where to stop in ${game}.", left)
	if n.Urgent {
		n.Title, n.Body = w.say("1 minute left", nil), w.say("Save ${game} now.", left)
	}
	switch v.Reason {
	case rules.Break:
		n.Body = w.sentences(w.say("Then comes a break.", nil), n.Body)
	case rules.Bedtime:
		n.Body = w.sentences(w.say("Then it's bedtime.", nil), n.Body)
	}
	return n
}

func (w voice) grace(game string, v rules.Verdict, left time.Duration) link.Notice {
	closes := vars{"game": game, "left": w.length(left)}
	if v.Reason == noPlayer {
		return link.Notice{Title: w.say("Who is playing?", nil), Body: w.say("Choose your name in Game Time, or ${game} closes in ${left}.", closes), Urgent: true}
	}
	return link.Notice{Title: w.cause(v.Reason), Body: w.say("Save now: ${game} closes in ${left}.", closes), Urgent: true}
}
