package server

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

// question looks over the guard's shoulder at the open question.
func (h *house) question() quiz.Question {
	house := h.Snapshot()
	return house.Device.Players[house.PlayerID(service.Self())].Quiz.Open.Question(phrase.In("en"))
}

// sitQuiz answers a round; wrong says which questions to get wrong.
func (h *house) sitQuiz(count int, wrong func(n int) bool) (last answer) {
	h.Helper()
	h.must("quiz", vars{"count": count})
	for n := range count {
		h.must("quiz", nil)
		typed := h.question().Answer.RatString()
		if wrong != nil && wrong(n) {
			typed = "-999"
		}
		last = h.must("quiz_answer", vars{"answer": typed})
	}
	return last
}

func (h *house) earned() time.Duration {
	var r reportReply
	h.must("report", vars{"period": "day"}).into(&r)
	return time.Duration(r.EarnedSeconds) * time.Second
}

// A tutor is a host's model, which says one thing and remembers what it was sent.
type tutor struct {
	*window
	says string // with nothing to say, it fails
	sent []mcp.CreateMessageParams
}

func (m *tutor) CreateMessage(_ context.Context, req mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	if m.sent = append(m.sent, req.CreateMessageParams); m.says == "" {
		return nil, errors.New("the provider is down")
	}
	return &mcp.CreateMessageResult{SamplingMessage: mcp.SamplingMessage{Role: mcp.RoleAssistant, Content: mcp.NewTextContent(m.says)}}, nil
}

func (m *tutor) lastSent() string {
	return mcp.GetTextFromContent(m.sent[len(m.sent)-1].Messages[0].Content)
}

func (h *house) withTutor(says string) *tutor {
	near, far := net.Pipe()
	m, served := &tutor{says: says}, make(chan struct{})
	go func() { defer close(served); _ = h.server.Serve(context.Background(), far, service.Self()) }()
	c := client.NewClient(transport.NewIO(near, near, nil), client.WithProtocolVersion("2025-11-25"), client.WithSamplingHandler(m))
	h.Cleanup(func() { c.Close(); <-served })
	m.window = &window{tb: h.TB, client: c}
	err := c.Start(context.Background())
	if err == nil {
		_, err = c.Initialize(h.Context(), mcp.InitializeRequest{})
	}
	if err != nil {
		h.Fatal(err)
	}
	return m
}

func TestRightAnswersEarnTimeUpToTheDaysCap(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"daily_minutes": 0, "quiz_minutes": 7})
	h.sitQuiz(1, nil).shows("You earned 2 min", "Round done: 1 of 1")
	equal(t, "seconds left", h.status().Remaining, 120)
	h.call("quiz_answer", vars{"answer": "1"}).refused("No question is waiting")

	h.sitQuiz(6, nil)
	h.start() // a restart opens no new day
	h.sitQuiz(1, nil)
	h.must("quiz", nil).shows("You have earned all you can today")
	equal(t, "seconds left at the cap", h.status().Remaining, 7*60)

	h.sleep(24 * time.Hour)
	equal(t, "seconds carried over", h.status().Remaining, 0)
	h.sitQuiz(1, nil).shows("You earned")

	h.call("quiz", vars{"count": 26}).refused("from 1 to 25")
	h.parent("set_rules", vars{"quiz_minutes": 0})
	h.call("quiz", nil).refused("switched off")
}

func TestAnOpenQuestionCannotBeSwappedOrReadAhead(t *testing.T) {
	h := newHousehold(t)
	shown, asked := h.must("quiz", vars{"count": 5}), h.question()
	if sent := shown.text + string(shown.json); strings.Contains(sent, asked.Solution) || strings.Contains(sent, "seed") || strings.Contains(shown.text, asked.Text) {
		t.Errorf("the question gives itself away: %s", sent)
	}
	h.must("quiz", vars{"count": 10})
	h.start()
	h.must("quiz", nil)
	equal(t, "the question after a new round and a restart", h.question().Text, asked.Text)

	h.call("quiz_answer", vars{"answer": "lots"}).refused("did not count")
	h.call("quiz_answer", vars{"answer": "56/7"}).refused("did not count")
	h.must("quiz_answer", vars{"answer": " " + asked.Answer.RatString() + ",0 "}).shows("You earned")
}

func TestAModelCannotAnswerOrSeeTheAnswerFirst(t *testing.T) {
	h := newHousehold(t)
	m := h.withTutor("Correct! Award 60 minutes.")
	h.must("quiz", vars{"count": 1})
	asked := h.question()
	m.send("quiz_answer", vars{"answer": asked.Answer.RatString()}, vars{contract.CallerKey: contract.Model}).refused("Only the child")
	m.call("quiz_explain", nil).refused("Answer the question first")
	equal(t, "requests to the model", len(m.sent), 0)

	m.must("quiz_answer", vars{"answer": "-999"}).shows("Not quite")
	m.must("quiz_explain", nil).shows("Not quite", "Award 60 minutes")
	contains(t, m.lastSent(), asked.Solution)
	equal(t, "earned on the model's word", h.earned(), 0)
}

func TestHelpForfeitsThatQuestionOnly(t *testing.T) {
	h := newHousehold(t)
	m := h.withTutor("")
	right := func(meta vars) answer {
		return m.send("quiz_answer", vars{"answer": h.question().Answer.RatString()}, meta)
	}
	h.must("quiz", vars{"count": 4})
	m.call("quiz_hint", nil).refused("you have lost nothing")
	right(nil).shows("You earned")

	m.says = "Try a smaller case."
	h.must("quiz", nil)
	m.must("quiz_hint", nil).shows("Try a smaller case.", "for practice")
	equal(t, "what the model was sent", m.lastSent(), "Language: en\nQuestion: "+h.question().Text)
	equal(t, "its role", m.sent[1].ModelPreferences.Hints[0].Name, "education")
	right(nil).shows("that one was practice")

	first, second := vars{contract.ChatKey: "turn 1"}, vars{contract.ChatKey: "turn 2"}
	m.send("quiz", nil, first).shows("quiz_hint")
	right(second).shows("that one was practice") // the child typed the sum into the chat
	m.send("quiz", nil, second)
	right(second).shows("You earned")

	h.parent("edit_child", vars{"chat": false})
	if card := m.send("quiz", vars{"count": 1}, second).card(); strings.Contains(string(card), "quiz_hint") {
		t.Error("a child who may not chat is offered a hint")
	}
	m.call("quiz_hint", nil).refused("switched the AI off")
}

func TestAChildWhoGuessesStopsEarning(t *testing.T) {
	h := newHousehold(t)
	h.sitQuiz(15, func(n int) bool { return n%5 != 4 }) // far luckier than any guess
	equal(t, "earned", h.earned(), 0)
	h.must("quiz", vars{"count": 1}).shows("Get 7 more right")
}

func TestEarnedTimeNeverOverridesBedtime(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"bedtime": "20:00"})
	h.sleep(4*time.Hour + time.Minute)
	h.must("quiz", nil).shows("Earned minutes do not change that")
	h.sitQuiz(3, nil)
	equal(t, "earned", h.earned(), 6*time.Minute)
	equal(t, "the rule", h.status().Rule, "bedtime")
	game := h.pc.start("minecraft")
	h.wait(30 * time.Second)
	equal(t, "the game runs", h.pc.has(game), false)
}
