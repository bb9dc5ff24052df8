package chess

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/internal/card"
	"agentforge/mcpx/contract"
)

// A player uses the server through a real MCP client.
type player struct {
	t        *testing.T
	client   *client.Client
	language string
}

func newPlayer(t *testing.T) *player { return sitDown(t, t.TempDir(), "builtin") }

func sitDown(t *testing.T, folder, engine string) *player {
	t.Helper()
	settings, _ := json.Marshal(map[string]string{"engine": engine})
	s, stop, err := Builtin().New(contract.Env{DataDir: folder, Settings: settings, Language: "en"})
	must(t, err)
	t.Cleanup(func() { must(t, stop()) })
	c, err := client.NewInProcessClient(s)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	must(t, c.Start(t.Context()))
	_, err = c.Initialize(t.Context(), mcp.InitializeRequest{})
	must(t, err)
	return &player{t: t, client: c}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An outcome has the fields of every tool's result that the tests look at.
type outcome struct {
	moveAnswer
	UCI, PGN, SVG, URL string
	Games              json.RawMessage
	Problems           []string
	Added, Puzzles     int
	Rating             int `json:"puzzle_rating"`
	Lessons            int `json:"lessons_finished"`
	Mistakes           int `json:"mistakes_waiting"`
	Suggested          int `json:"suggested_elo"`
	Won, Drawn, Lost   int

	text   string
	failed bool
}

type args = map[string]any

// try calls a tool, and checks that any card in the result is valid as it is.
func (p *player) try(tool string, arguments args) (o outcome) {
	p.t.Helper()
	var request mcp.CallToolRequest
	if request.Params.Name = tool; arguments != nil {
		request.Params.Arguments = arguments
	}
	request.Params.Meta = &mcp.Meta{AdditionalFields: args{contract.LanguageKey: cmp.Or(p.language, "en")}}
	result, err := p.client.CallTool(p.t.Context(), request)
	must(p.t, err)
	structured, _ := json.Marshal(result.StructuredContent)
	must(p.t, json.Unmarshal(structured, &o))
	o.text, o.failed = mcp.GetTextFromContent(result.Content[0]), result.IsError
	if o.Cards != nil {
		for _, body := range []json.RawMessage{o.Cards.Global, o.Cards.Assist} {
			if _, warnings, err := card.Mend(body); len(body) > 2 && (err != nil || len(warnings) > 0) {
				p.t.Errorf("%s gave a faulty card: %v %q", tool, err, warnings)
			}
		}
	}
	return o
}

func (p *player) do(tool string, arguments args) outcome {
	p.t.Helper()
	o := p.try(tool, arguments)
	if o.failed {
		p.t.Fatalf("%s %v: %s", tool, arguments, o.text)
	}
	return o
}

func (p *player) refused(tool string, arguments args, why string) {
	p.t.Helper()
	if o := p.try(tool, arguments); !o.failed || !strings.Contains(o.text, why) {
		p.t.Errorf("%s %v: got %q, want a refusal with %q", tool, arguments, o.text, why)
	}
}

func (p *player) play(moves string) (last outcome) {
	p.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		last = p.do("move", args{"move": move})
	}
	return last
}

func (p *player) expect(got string, wanted ...string) {
	p.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			p.t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func TestTheEngineOpensForWhiteAndAnswersEachMove(t *testing.T) {
	p := newPlayer(t)
	started := p.do("new_game", args{"color": "black", "elo": 1100, "seed": 1})
	p.expect(started.text, "You have Black against the built-in engine, at about 1100. White played")
	p.refused("take_back", nil, "no move to take back")
	if moved := p.play("nf6"); moved.Played != "Nf6" || moved.Reply == "" || !strings.Contains(moved.FEN, " b ") {
		t.Errorf("got %q", moved.text)
	}
	if back := p.do("take_back", nil); back.FEN != started.FEN {
		t.Errorf("taking back gave %s, want %s", back.FEN, started.FEN)
	}
	p.expect(p.do("new_game", args{"elo": 3000}).text, "at about 2200")
}

func TestSpecialMovesAndTheOpeningsName(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"color": "both"})
	p.expect(p.play("e4 e6 d4 d5 e5").text, "French Defense: Advance Variation")
	p.expect(p.play("f5 exf6 a6 fxg7 a5 gxh8=N a4 马f3 a3 Bd3 b6 0-0").FEN, "rnbqkbnN/2p4p/1p2p3/3p4/3P4/p2B1N2/PPP2PPP/RNBQ1RK1 b q -")
}

func TestAnAmbiguousMoveGetsACardWhoseButtonsWorkOnce(t *testing.T) {
	p := newPlayer(t)
	before := p.do("new_game", args{"color": "both", "fen": "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1"})
	asked := p.play("Nd2")
	buttons := card.Actions(asked.Cards.Assist)
	if asked.FEN != before.FEN || len(buttons) != 2 {
		t.Fatalf("got %s with %s", asked.FEN, asked.Cards.Assist)
	}
	var data args
	must(t, json.Unmarshal(buttons[0].Data, &data))
	delete(data, "sentence")
	p.expect(p.do("move", data).Played, "Nbd2")
	p.refused("move", data, "position has changed")
}

func TestBadInputChangesNothing(t *testing.T) {
	p := newPlayer(t)
	p.refused("resign", nil, "None of your games")
	p.refused("export_pgn", nil, "no game yet")
	before := p.play("e4") // with no game, a move starts one
	p.refused("move", args{"move": "Ke3"}, "A king moves one square")
	p.refused("new_game", args{"fen": "8/8/8/8/8/8/8/K7 w - - 0 1"}, "Black must have one king")
	p.refused("new_game", args{"color": "green"}, "color")
	p.refused("open_game", args{"game": 99}, "no saved game number 99")
	p.language = "zh"
	p.refused("move", args{"move": "车a4"}, "a1 的车被 a2 的棋子挡住了。")
	if after := p.do("show_board", nil); after.FEN != before.FEN {
		t.Errorf("the position became %s", after.FEN)
	}
}

func TestDrawsAndResigning(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"color": "both"})
	if !p.play("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").Board.CanClaim {
		t.Error("a third repetition cannot be claimed")
	}
	p.expect(p.do("draw", nil).text, "three times")
	p.refused("move", args{"move": "e4"}, "The game is over")

	p.do("new_game", args{"elo": 800})
	p.expect(p.do("draw", nil).text, "turns down the draw")
	p.expect(p.do("resign", nil).text, "Black wins by resignation")
	p.expect(p.do("take_back", nil).text, "The game goes on")
	p.do("resign", nil)

	p.do("new_game", args{"fen": "4k3/8/8/8/8/8/8/3QK3 w"})
	p.expect(p.do("draw", nil).text, "Draw by agreement")
	p.do("new_game", args{"fen": "7k/8/8/6Q1/8/8/8/K7 w"})
	p.expect(p.play("Qg6").text, "stalemate")
	if got := p.do("profile", nil); got.Won != 0 || got.Drawn != 2 || got.Lost != 1 {
		t.Errorf("got %s", got.text)
	}
}

func TestTwoWinsSuggestAStrongerOpponent(t *testing.T) {
	p := newPlayer(t)
	for _, want := range []int{800, 1100} {
		p.do("new_game", args{"elo": 800, "fen": "6k1/5ppp/8/8/8/8/8/R3K3 w"})
		p.play("Ra8")
		if got := p.do("profile", nil).Suggested; got != want {
			t.Errorf("suggested %d, want %d", got, want)
		}
	}
	p.expect(string(p.do("home", nil).Cards.Global), `"value":"1100"`)
}

func TestTwoServersShareOneGameAndOnlyOneMoveWins(t *testing.T) {
	folder := t.TempDir()
	players := []*player{sitDown(t, folder, "builtin"), sitDown(t, folder, "builtin")}
	start := players[0].do("new_game", args{"elo": 1400}).FEN
	var outcomes [2]outcome
	var moving sync.WaitGroup
	for i, move := range []string{"e4", "d4"} {
		moving.Go(func() { outcomes[i] = players[i].try("move", args{"move": move, "seen": start}) })
	}
	moving.Wait()
	later := sitDown(t, folder, "builtin").do("show_board", nil)
	if outcomes[0].failed == outcomes[1].failed || later.FEN != outcomes[0].FEN+outcomes[1].FEN {
		t.Errorf("got %q and %q, then %s", outcomes[0].text, outcomes[1].text, later.FEN)
	}
}

func TestTheGameGoesOnAndSaysSoWhenTheEngineFails(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the failing engines are shell scripts")
	}
	const script = "#!/bin/sh\nwhile read word rest; do case $word in uci) echo id name Flaky; echo uciok;; go) ON_GO;; esac; done\n"
	for onGo, why := range map[string]string{"kill -9 $$": "its process ended", "echo bestmove a1a8": "illegal move"} {
		p := sitDown(t, t.TempDir(), writeFile(t, "flaky", strings.Replace(script, "ON_GO", onGo, 1)))
		p.expect(p.do("new_game", args{"elo": 1700}).text, "against Flaky")
		moved := p.play("e4")
		p.expect(moved.Message, "Black played", why, "the built-in engine has taken over")
		if again := p.play("a3"); again.Reply == "" || strings.Contains(again.Message, "taken over") {
			t.Errorf("the next move gave %q", again.Message)
		}
	}
	p := sitDown(t, t.TempDir(), filepath.Join(t.TempDir(), "missing"))
	p.expect(p.do("new_game", nil).text, "against the built-in engine", "“missing” failed")
}

func TestTakeBackInAReplayKeepsTheResult(t *testing.T) {
	p := newPlayer(t)
	p.play("e4")
	p.do("resign", nil)
	p.do("open_game", args{"game": 1, "ply": 1})
	p.refused("take_back", nil, "replay of a finished game")
	if p.do("profile", nil).Lost != 1 {
		t.Error("the loss is gone")
	}
}

func TestAButtonMeantForOneGameLeavesAnotherAlone(t *testing.T) {
	p := newPlayer(t)
	p.play("e4")
	p.expect(p.do("new_game", nil).text, "kept under Games")
	p.play("d4")
	for _, tool := range []string{"resign", "draw", "take_back"} {
		p.refused(tool, args{"game": 1}, "Another game is on the board")
	}
}

func TestReviewingAnOldGameDoesNotChangeTheNextOpponent(t *testing.T) {
	p := newPlayer(t)
	for _, elo := range []int{400, 1400} {
		p.do("new_game", args{"elo": elo, "fen": "6k1/5ppp/8/8/8/8/8/R3K3 w"})
		p.play("Ra8")
	}
	p.do("review", args{"game": 1})
	if got := p.do("profile", nil).Suggested; got != 1400 {
		t.Errorf("the next opponent is %d", got)
	}
}

func TestAKnightsIllegalMoveIsNotTakenForTheBishops(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"color": "both"})
	p.play("e4 e5")
	p.refused("move", args{"move": "b1d3"}, "knight")
}
