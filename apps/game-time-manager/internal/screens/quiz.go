package screens

import (
	"encoding/base64"

	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/quiz"
)

// A Sitting is a child at a quiz, under today's terms.
type Sitting struct {
	quiz.Progress
	Pupil *household.Child
	Terms quiz.Terms
}

// quizFrame is what every quiz card shows.
type quizFrame struct {
	Earned int    `json:"earned"`
	Limit  int    `json:"limit"`
	Tutor  bool   `json:"tutor"`
	Note   string `json:"note"`
}

func (v Viewer) quizFrame(s Sitting, note string) quizFrame {
	switch verdict := v.Standing(s.Pupil); {
	case s.Terms.Room == 0:
		note = v.Say("You have earned all you can today. You can still practise.")
	case note == "" && verdict.BlockedByMoreThanTime():
		note = v.Say("${cause}. Earned minutes do not change that, and last only for today.", "cause", v.Cause(verdict.Reason))
	}
	limit := s.Pupil.Rules.QuizMinutes
	return quizFrame{limit - s.Terms.Room, limit, v.HasModel && !s.Pupil.NoChat, note}
}

type quizStartView struct{ quizFrame }

func (quizStartView) card() string { return "quiz_start" }

// QuizStart offers a round.
func (v Viewer) QuizStart(s Sitting) View { return quizStartView{v.quizFrame(s, "")} }

type question struct {
	Question string `json:"question"`
	Short    bool   `json:"short"`
	Figure   string `json:"figure"`
	Topic    string `json:"topic"`
	Number   int    `json:"number"`
	Size     int    `json:"size"`
	Answered int    `json:"answered"`
	Worth    int    `json:"worth"`
	Help     string `json:"help"`
}

func (v Viewer) question(s Sitting, turn quiz.Turn, number int, help string) question {
	q := turn.Question(v.Language)
	shown := question{Question: q.Text, Short: len(q.Text) < 40, Topic: v.Say(string(q.Topic)), Number: number, Size: s.Round.Size, Answered: s.Round.Answered, Help: help}
	if q.Figure != "" {
		shown.Figure = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(q.Figure))
	}
	return shown
}

type questionView struct {
	quizFrame
	question
	Example   string `json:"example"`
	ChatCosts bool   `json:"chatCosts"`
}

func (questionView) card() string { return "quiz_question" }

// QuizQuestion shows the open question, and not its answer.
func (v Viewer) QuizQuestion(s Sitting, hint string) View {
	var note string
	if s.Open.Helped {
		note = v.Say("You had help with this one, so it is for practice.")
	} else if owed := s.Owed(s.Terms); owed > 0 {
		note = v.Say("Take your time. Get ${n} more right, and answers will earn minutes again.", "n", owed)
	}
	view := questionView{quizFrame: v.quizFrame(s, note), question: v.question(s, *s.Open, s.Round.Answered+1, hint)}
	if view.Example = v.Say("A number, like 12"); s.Open.Level >= quiz.WithFractions {
		view.Example = v.Say("A number, like 12, 0.5 or 1/2")
	}
	view.Worth = s.Worth(s.Terms)
	view.ChatCosts = view.Tutor && view.Worth > 0
	return view
}

type markView struct {
	quizFrame
	question
	Right    bool   `json:"right"`
	Verdict  string `json:"verdict"`
	Typed    string `json:"typed"`
	Solution string `json:"solution"`
	Over     bool   `json:"over"`
	Score    int    `json:"score"`
	Gained   string `json:"gained"`
}

func (markView) card() string { return "quiz_mark" }

// QuizMark shows how the last question was answered.
func (v Viewer) QuizMark(s Sitting, explanation string) View {
	turn := *s.Last
	return markView{
		v.quizFrame(s, ""), v.question(s, turn, s.Round.Answered, explanation),
		turn.Right, v.Mark(turn), turn.Typed, turn.Question(v.Language).Solution, s.Round.Over(), s.Round.Right, v.Minutes(s.Round.Minutes),
	}
}

// Mark says in a sentence how a question was answered.
func (v Viewer) Mark(turn quiz.Turn) string {
	switch {
	case turn.Minutes > 0:
		return v.Say("Right! You earned ${length}.", "length", v.Minutes(turn.Minutes))
	case turn.Right && turn.Helped:
		return v.Say("Right! You had help, so that one was practice.")
	case turn.Right:
		return v.Say("Right!")
	case turn.Typed == "":
		return v.Say("Skipped. Here is how it goes.")
	}
	return v.Say("Not quite. Here is how it goes.")
}
