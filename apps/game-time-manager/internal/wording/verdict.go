package wording

import (
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
)

// Cause words a reason in a few words, fit for a heading.
func (v Voice) Cause(why rules.Reason) string {
	switch why {
	case rules.Banned:
		return v.Say("This game is not allowed")
	case rules.Grounded:
		return v.Say("No games today")
	case rules.Stopped:
		return v.Say("A parent has stopped play")
	case rules.Bedtime:
		return v.Say("It's bedtime")
	case rules.OffHours:
		return v.Say("It's not game time now")
	case rules.DayOff:
		return v.Say("Today is not a game day")
	case rules.Chores:
		return v.Say("Chores come first")
	case rules.WeekSpent:
		return v.Say("This week's time is used up")
	case rules.DaySpent:
		return v.Say("Today's time is used up")
	case rules.GameSpent:
		return v.Say("Today's time for this game is used up")
	case rules.Break:
		return v.Say("Time for a break")
	case household.NoPlayer:
		return v.Say("Nobody said who is playing")
	case household.NoScreen:
		return v.Say("Screen time is over")
	case household.NoRules:
		return v.Say("The family's settings were lost")
	}
	return ""
}

// Outlook says when or how a block ends.
func (v Voice) Outlook(verdict rules.Verdict) string {
	switch {
	case !verdict.Until.IsZero():
		return v.Say("You can play again at ${when}.", "when", v.Soon(verdict.Until))
	case verdict.Reason == rules.Chores:
		return v.Say("You can play when they are done.")
	case verdict.Reason == household.NoPlayer:
		return v.Say("Choose your name in Game Time first.")
	case verdict.Reason == household.NoRules:
		return v.Say("A parent needs to set up Game Time again.")
	case verdict.Reason == rules.Banned:
		return v.Say("Ask a parent if you think it should be.")
	}
	return v.Say("Your rules leave no time to play. Talk to a parent.")
}

// Reason says why play is blocked, and until when.
func (v Voice) Reason(verdict rules.Verdict) string {
	return v.Say("${cause}. ${outlook}", "cause", v.Cause(verdict.Reason), "outlook", v.Outlook(verdict))
}

// TimeLeft is the time left, or why there is none.
func (v Voice) TimeLeft(verdict rules.Verdict) string {
	switch {
	case verdict.Blocked():
		return v.Cause(verdict.Reason)
	case verdict.Total == rules.Forever:
		return v.Say("No limit today")
	}
	return v.Say("${left} left", "left", v.Left(verdict.Total))
}

// Bedtime says when tonight's is, if there is one.
func (v Voice) Bedtime(r rules.Rules) string {
	at := r.BedtimeOn(r.Evening(v.Now))
	if at == nil {
		return ""
	}
	return v.Say("Bedtime tonight is ${time}.", "time", *at)
}

// Excuse says why the rules are lifted from an account, if they are.
func (v Voice) Excuse(account string) string {
	switch {
	case v.ParentPlaysOn(account):
		return v.Hold(household.Hold{What: household.ParentsTurn, Until: v.Seat(account).ParentUntil})
	case v.PausedOn(account):
		return v.Hold(household.Hold{What: household.Pause, Until: v.Family.PausedUntil})
	}
	return ""
}

// Hold says what is in force, and until when.
func (v Voice) Hold(h household.Hold) string {
	switch h.What {
	case household.ParentsTurn:
		return v.Say("A parent is playing until ${when}", "when", v.When(h.Until))
	case household.Pause:
		return v.Say("Limits are paused until ${when}", "when", v.When(h.Until))
	default:
		return v.Say("${name} cannot play until ${when}", "name", h.Child.Name, "when", v.When(h.Until))
	}
}

// Tray is the line that the tray shows on an account.
func (v Voice) Tray(account string) string {
	child, verdict := v.Player(account), v.Verdict(account, "")
	switch {
	case !v.Ready():
		return v.Say("Not set up yet")
	case v.Excused(account):
		return v.Excuse(account)
	case verdict.Reason == household.NoPlayer:
		return v.Say("Who is playing?")
	case child == nil:
		return v.Say("Games are not counted on this account")
	}
	return v.Say("${name}: ${standing}", "name", child.Name, "standing", v.TimeLeft(verdict))
}

// Notice words a warning, a grace or a closing.
func (v Voice) Notice(n household.Notice) link.Notice {
	switch {
	case n.Budget == rules.Screen && n.Call == referee.Warn:
		return link.Notice{Title: v.warning("", n.Verdict).Title, Body: v.Say("Then the screen locks. What you have open stays as it is."), Urgent: n.Verdict.Left <= time.Minute}
	case n.Budget == rules.Screen:
		return link.Notice{Title: v.Cause(household.NoScreen), Body: v.Say("The screen locks in ${left}. A parent can unlock Game Time to give more.", "left", v.Length(n.Left)), Urgent: true}
	case n.Budget == rules.Video && n.Call == referee.Warn:
		return link.Notice{Title: v.warning("", n.Verdict).Title, Body: v.Say("Then ${game} closes.", "game", n.Game), Urgent: n.Verdict.Left <= time.Minute}
	case n.Budget == rules.Video && n.Call == referee.Grace && n.Verdict.Reason != household.NoPlayer:
		return link.Notice{Title: v.Cause(n.Verdict.Reason), Body: v.Say("${game} closes in ${left}.", "game", n.Game, "left", v.Length(n.Left)), Urgent: true}
	case n.Call == referee.Warn:
		return v.warning(n.Game, n.Verdict)
	case n.Call == referee.Grace && n.Verdict.Reason == household.NoPlayer:
		body := v.Say("Choose your name in Game Time, or ${game} closes in ${left}.", "game", n.Game, "left", v.Length(n.Left))
		return link.Notice{Title: v.Say("Who is playing?"), Body: body, Urgent: true}
	case n.Call == referee.Grace:
		body := v.Say("Save now: ${game} closes in ${left}.", "game", n.Game, "left", v.Length(n.Left))
		return link.Notice{Title: v.Cause(n.Verdict.Reason), Body: body, Urgent: true}
	}
	return link.Notice{Title: v.Say("${game} was closed", "game", n.Game), Body: v.Reason(n.Verdict), Urgent: true}
}

func (v Voice) warning(game string, verdict rules.Verdict) link.Notice {
	n := link.Notice{Urgent: verdict.Left <= time.Minute}
	left := []any{"n", WholeMinutes(verdict.Left), "game", game}
	n.Title, n.Body = v.Say("${n} minutes left", left...), v.Say("Start thinking about where to stop in ${game}.", left...)
	if n.Urgent {
		n.Title, n.Body = v.Say("1 minute left"), v.Say("Save ${game} now.", left...)
	}
	switch verdict.Reason {
	case rules.Break:
		n.Body = v.Sentences(v.Say("Then comes a break."), n.Body)
	case rules.Bedtime:
		n.Body = v.Sentences(v.Say("Then it's bedtime."), n.Body)
	}
	return n
}

// Debt says why a child has less time than the rules give, if that is because of overspending.
func (v Voice) Debt(a household.Allowance) string {
	repaid, owed := a.Usage.Debts.RepaidOn(v.Today()), a.Usage.Debts.Owed()
	switch args := []any{"repaid", v.Length(repaid), "owed", v.Length(owed)}; {
	case repaid+owed < time.Minute:
		return ""
	case owed == 0:
		return v.Say("Too much was played while the computers were out of touch, so ${repaid} has been taken off.", args...)
	case repaid == 0:
		return v.Say("${owed} too much was played while the computers were out of touch. It comes off the next time that is due.", args...)
	default:
		return v.Say("Too much was played while the computers were out of touch. ${repaid} has been taken off, and ${owed} is still to come.", args...)
	}
}

// PlayingAnywhere names what a child is playing, and where unless that is here. With far, it says that of this computer too.
func (v Voice) PlayingAnywhere(child *household.Child, far bool) []string {
	var all []string
	for _, c := range v.Family.Members() {
		playing := v.PlayingOn(c.ID, child)
		if c.ID == v.Self() && far && v.Shared() {
			playing = v.Playing(child)
		}
		if len(playing) > 0 {
			all = append(all, v.Say("${games} on ${computer}", "games", v.List(playing), "computer", c.Name))
		}
	}
	if far && v.Shared() {
		return all
	}
	return append(v.Playing(child), all...)
}

// Heard says whether another computer is in touch, or when it last was.
func (v Voice) Heard(computer family.ID) string {
	switch _, near := v.Near[computer]; {
	case near:
		return v.Say("In touch now")
	case v.Device.Peers[computer].Heard.IsZero():
		return v.Say("Not heard from yet")
	}
	return v.Say("Last heard from at ${when}", "when", v.When(v.Device.Peers[computer].Heard))
}

// Answer tells a child what a parent gave, refused or took away.
func (v Voice) Answer(e family.Entry) string {
	args := []any{"length", v.Length(e.Length), "chore", e.Text, "date", v.Date(rules.DateOf(e.At))}
	switch today := rules.DateOf(e.At) == v.Today(); {
	case e.Kind == family.Declined && e.Text != "":
		return v.About(e.Budget, v.Say("A parent says that “${chore}” is not done yet.", args...))
	case e.Kind == family.Declined:
		return v.About(e.Budget, v.Say("A parent said no to ${length} more this time.", args...))
	case e.Kind == family.ChoreDone && e.Length == 0:
		return v.About(e.Budget, v.Say("“${chore}” is done. Well done!", args...))
	case e.Kind == family.Redeemed && today:
		return v.Say("The code gave you ${length} more today.", args...)
	case e.Kind == family.Taken && today:
		return v.About(e.Budget, v.Say("A parent took ${length} away today.", args...))
	case e.Kind == family.Taken:
		return v.About(e.Budget, v.Say("A parent took ${length} away on ${date}.", args...))
	case !today:
		return v.About(e.Budget, v.Say("You were given ${length} more for ${date}.", args...))
	case e.Kind == family.ChoreDone:
		return v.About(e.Budget, v.Say("“${chore}” is done, and gave you ${length} more today.", args...))
	default:
		return v.About(e.Budget, v.Say("A parent gave you ${length} more today.", args...))
	}
}
