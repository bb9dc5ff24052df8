package guard

import (
	"cmp"
	"context"
	"embed"
	"time"

	"agentforge/mcpx/contract"
)

//go:embed prompts
var prompts embed.FS

// tutorRole is the model role that the host is asked to use.
const tutorRole = "education"

func (s sitting) hasTutor() bool { return s.chat != "" && !s.pupil.NoChat }

// quizHint forfeits the open question's minutes, but only if a hint arrives.
func (c *call) quizHint(none) (reply, error) {
	s, err := c.sit()
	if err != nil {
		return reply{}, err
	}
	asked := s.Open
	if asked == nil {
		return reply{}, refuse("No question is waiting for an answer.", nil)
	}
	hint, err := s.askTutor("hint", "Question: "+asked.Question(c.language).Text)
	if err != nil {
		return reply{}, err
	}
	if s, err = c.sit(); err != nil || s.Open != asked {
		return c.quiz(struct{ Count int }{}) // the child has moved on meanwhile
	}
	asked.Helped = true
	c.changed()
	r, err := s.questionCard(hint)
	r.text = "This hint is on the child's card: " + hint
	return r, err
}

// quizExplain is the only time that a model sees an answer: after the child's own.
func (c *call) quizExplain(none) (reply, error) {
	s, err := c.sit()
	if err != nil {
		return reply{}, err
	}
	turn := s.Last
	if turn == nil || s.Open != nil {
		return reply{}, refuse("Answer the question first, or ask for a hint.", nil)
	}
	q := turn.Question(c.language)
	explanation, err := s.askTutor("explain", "Question: "+q.Text+"\nThe child answered: "+turn.Typed+"\nSolution: "+q.Solution)
	if err != nil {
		return reply{}, err
	}
	if s, err = c.sit(); err != nil || s.Last != turn || s.Open != nil {
		return c.quiz(struct{ Count int }{})
	}
	r, err := s.markCard(explanation)
	r.text = "This explanation is on the child's card: " + explanation
	return r, err
}

// askTutor samples the host's model, which gets the question and nothing about the child.
func (s sitting) askTutor(prompt, text string) (string, error) {
	if s.pupil.NoChat {
		return "", refuse("A parent has switched the AI off for you.", nil)
	}
	system, err := prompts.ReadFile("prompts/" + prompt + ".md")
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(s.ctx, 2*time.Minute)
	defer cancel()
	q := contract.Question{Role: tutorRole, System: string(system), MaxTokens: 400, Said: []string{"Language: " + cmp.Or(s.language, "en") + "\n" + text}}
	var words string
	s.unlocked(func() { words, err = contract.Sample(ctx, q) })
	if err != nil {
		s.config.Log.Warn("no help from the model", "err", err)
	} else if words != "" {
		return words, nil
	}
	return "", refuse("The AI cannot help just now, and you have lost nothing. A parent can check the model in Settings.", nil)
}

// unlocked runs something slow without stopping the clock. Anything may change meanwhile.
func (g *Guard) unlocked(slow func()) {
	g.mu.Unlock()
	defer g.mu.Lock()
	slow()
}
