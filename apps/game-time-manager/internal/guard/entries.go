package guard

import (
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

// tell words an entry for the parent.
func (c *call) tell(e ledger.Entry) string {
	v := vars{"name": c.say("Someone", nil), "game": c.gameName(e.Game), "length": c.length(e.Length.Abs()), "text": e.Text, "cause": c.cause(rules.Reason(e.Text))}
	if child := withID(c.everyone(), e.Child); child != nil {
		v["name"] = child.Name
	}
	english := entryWords()[e.Kind]
	switch {
	case e.Kind == ledger.Asked && e.Text == "":
		english = phrase("${name} asks for ${length} more.")
	case e.Kind == ledger.WrongPIN && e.Child != "":
		english = phrase("Someone typed a wrong PIN for ${name}.")
	case e.Kind == ledger.ClockMoved && e.Length < 0:
		english = phrase("The computer's clock was set back by ${length}. Game Time did not follow it.")
	case e.Kind == ledger.AppMissing && e.Game == "":
		english = phrase("The account ${text} was used for over ${length} without the app. Games are still limited, but there are no warnings, and browser games are not seen. Open Game Time on that account, and let it start at login.")
	case e.Kind == ledger.Unknown:
		v["game"] = games.Process{Path: e.Text}.Name()
	}
	return c.say(english, v)
}

// phrase marks English that is translated later, for the test that finds what has no translation.
func phrase(english string) string { return english }

func entryWords() map[ledger.Kind]string {
	return map[ledger.Kind]string{
		ledger.Granted:     phrase("${name} was given ${length}."),
		ledger.Asked:       phrase("${name} asks for ${length} more: “${text}”"),
		ledger.Declined:    phrase("${name} was not given the ${length} they asked for."),
		ledger.Refused:     phrase("${name} could not start ${game} (${cause})."),
		ledger.Closed:      phrase("${game} was closed for ${name} (${cause})."),
		ledger.Changed:     phrase("${text}"),
		ledger.Chosen:      phrase("${name} sat down to play."),
		ledger.WrongPIN:    phrase("Someone typed a wrong parent PIN or recovery code."),
		ledger.Recovered:   phrase("The recovery code was used to set a new PIN."),
		ledger.NewGame:     phrase("New game: ${game}. It counts as game time."),
		ledger.Unknown:     phrase("Is ${game} a game? It ran for over ${length}, and was not counted."),
		ledger.Off:         phrase("The computer was off, or signed out, for ${length}."),
		ledger.Asleep:      phrase("The computer slept for ${length}."),
		ledger.Stopped:     phrase("The guard was stopped for ${length} while the computer was on. Someone may have ended it."),
		ledger.Cut:         phrase("The guard ended without warning, and counted nothing for ${length}. The power may have gone, or someone ended it and later restarted the computer."),
		ledger.Late:        phrase("The computer was on for ${length} before Game Time started. Nothing was counted in that time."),
		ledger.Unprotected: phrase("Protection was turned off. Game Time has gone back to its records of ${length} ago, from before it was on."),
		ledger.ClockMoved:  phrase("The computer's clock was set forward by ${length}. Game Time did not follow it."),
		ledger.AppEnded:    phrase("The app was ended without the PIN, and has been started again."),
		ledger.AppMissing:  phrase("${game} ran while the app was not running. It was counted, but there were no warnings, and browser games were not seen."),
		ledger.LockedPlay:  phrase("${game} ran for over ${length} while the screen was said to be locked. That time was not counted."),
		ledger.Stuck:       phrase("${game} went on after time was up, and could not be closed. It is still counted."),
		ledger.Deleted:     phrase("Game Time's records were deleted. The rules and this week's time were restored from a spare copy."),
		ledger.Damaged:     phrase("Game Time's records were damaged. The rules and this week's time were restored from a spare copy."),
		ledger.Replaced:    phrase("Game Time's records were older than its spare copy, so the spare copy was used."),
		ledger.Lost:        phrase("Game Time's records and their spare copy were both destroyed, so it had to be set up again."),
		ledger.Unsaved:     phrase("Game Time cannot save its records; the disk may be full. The limits still apply. Free some space."),
	}
}
