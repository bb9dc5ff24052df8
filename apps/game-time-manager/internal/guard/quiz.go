package guard

import (
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

// A sitting is a child at a quiz, under today's terms.
type sitting struct {
	*call
	*quiz.Progress
	pupil *ledger.Child
	terms quiz.Terms
}

func (c *call) sit() (sitting, error) {
	child, err := c.me()
	if err != nil {
		return sitting{}, err
	}
	if child.Rules.QuizMinutes == 0 {
		return sitting{}, refuse("Quizzes are switched off. A parent can switch them on under Rules.", nil)
	}
	today := rules.DateOf(c.now())
	room := child.Rules.QuizMinutes - wholeMinutes(child.Usage.Days[today].Earned)
	s := sitting{c, &child.Quiz, child, quiz.Terms{Level: quiz.Level(child.Rules.QuizLevel), Day: string(today), Room: max(0, room)}}
	// A model can work a sum out for itself, so any word to it while a question is open is help.
	if s.Open != nil && c.chat != s.Open.Chat && c.chat != "" && c.chat != contract.NoTurnYet {
		s.Open.Helped = true
	}
	return s, nil
}

// quiz starts a round of Count questions, or without it goes on from where the child is.
func (c *call) quiz(args struct{ Count int }) (reply, error) {
	s, err := c.sit()
	if err != nil {
		return reply{}, err
	}
	if args.Count != 0 {
		if err := rules.Within(args.Count, 1, quiz.MaxRound, "A round has from ${min} to ${max} questions, not ${n}."); err != nil {
			return reply{}, err
		}
		s.Begin(args.Count)
	}
	if s.Round.Over() {
		return s.card("quiz_start", vars{})
	}
	if s.Open == nil {
		s.Ask(s.terms, rand.Uint64())
		s.Open.Chat = c.chat
		c.changed()
	}
	return s.questionCard("")
}

// quizAnswer marks an answer. The model is refused here too, in case another host offers it the tool.
func (c *call) quizAnswer(args struct {
	Answer string
	Skip   bool
}) (reply, error) {
	s, err := c.sit()
	switch {
	case err != nil:
		return reply{}, err
	case c.caller == contract.Model:
		return reply{}, refuse("Only the child can answer, on the card.", nil)
	case s.Open == nil:
		return reply{}, refuse("No question is waiting for an answer.", nil)
	case args.Skip:
		s.Skip(s.terms)
	default:
		err = s.Answer(s.terms, strings.TrimSpace(args.Answer))
	}
	if errors.Is(err, quiz.ErrUnfinished) {
		return reply{}, refuse("Work that division out, and type the number. That did not count as a try.", nil)
	} else if err != nil {
		return reply{}, refuse("Type a number, like 12, 0.5 or 1/2. That did not count as a try.", nil)
	}
	s.credit(*s.Last)
	r, err := s.markCard("")
	r.Message = s.verdictOn(*s.Last)
	return r, err
}

func (s *sitting) credit(turn quiz.Turn) {
	today := rules.Date(s.terms.Day)
	s.pupil.Usage.Edit(today, func(t *rules.Tally) {
		t.Earned += minutes(turn.Minutes)
		t.Mark(string(turn.Question("en").Topic), turn.Right)
	})
	s.terms.Room -= turn.Minutes
	s.store.RecordDay(s.pupil, today)
	s.changed()
}

func (s sitting) verdictOn(turn quiz.Turn) string {
	switch {
	case turn.Minutes > 0:
		return s.say("Right! You earned ${length}.", vars{"length": s.minutes(turn.Minutes)})
	case turn.Right && turn.Helped:
		return s.say("Right! You had help, so that one was practice.", nil)
	case turn.Right:
		return s.say("Right!", nil)
	case turn.Typed == "":
		return s.say("Skipped. Here is how it goes.", nil)
	}
	return s.say("Not quite. Here is how it goes.", nil)
}

// questionCard shows the open question. Neither the card nor the text for the model holds its answer.
func (s sitting) questionCard(hint string) (reply, error) {
	data := s.turnData(*s.Open)
	data["number"], data["help"], data["worth"] = s.Round.Answered+1, hint, s.Worth(s.terms)
	data["chatCosts"] = s.hasTutor() && s.Worth(s.terms) > 0
	if s.Open.Helped {
		data["note"] = s.say("You had help with this one, so it is for practice.", nil)
	} else if owed := s.Owed(s.terms); owed > 0 {
		data["note"] = s.say("Take your time. Get ${n} more right, and answers will earn minutes again.", vars{"n": owed})
	}
	r, err := s.card("quiz_question", data)
	r.text = "A question is on the child's card. They answer it there."
	return r, err
}

func (s sitting) markCard(explanation string) (reply, error) {
	turn := *s.Last
	data := s.turnData(turn)
	data["number"], data["help"], data["solution"] = s.Round.Answered, explanation, turn.Question(s.language).Solution
	data["right"], data["verdict"], data["typed"] = turn.Right, s.verdictOn(turn), turn.Typed
	data["over"], data["score"], data["gained"] = s.Round.Over(), s.Round.Right, s.minutes(s.Round.Minutes)
	r, err := s.card("quiz_mark", data)
	r.text = s.sentences(s.verdictOn(turn), turn.Question(s.language).Text, turn.Question(s.language).Solution)
	return r, err
}

func (s sitting) turnData(turn quiz.Turn) vars {
	q := turn.Question(s.language)
	data := vars{"question": q.Text, "short": len(q.Text) < 40, "topic": s.topic(string(q.Topic)), "size": s.Round.Size, "answered": s.Round.Answered}
	if q.Figure != "" {
		data["figure"] = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(q.Figure))
	}
	return data
}

// card adds what every quiz card shows.
func (s sitting) card(name string, data vars) (reply, error) {
	limit := s.pupil.Rules.QuizMinutes
	data["earned"], data["limit"], data["tutor"] = limit-s.terms.Room, limit, s.hasTutor()
	v := rules.Decide(s.pupil.Rules, s.pupil.Usage, "", s.now())
	switch {
	case s.terms.Room == 0:
		data["note"] = s.say("You have earned all you can today. You can still practise.", nil)
	case data["note"] == nil && v.Blocked() && v.Reason != rules.DaySpent && v.Reason != rules.WeekSpent:
		data["note"] = s.say("${cause}. Earned minutes do not change that, and last only for today.", vars{"cause": s.cause(v.Reason)})
	}
	return s.show(name, data)
}

func (w voice) topic(english string) string { return w.say(english, nil) }
