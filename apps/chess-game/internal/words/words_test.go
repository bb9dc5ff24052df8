package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/rules"
)

const (
	start    = ""
	busy     = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq"
	twoBs    = "4k3/8/8/8/8/2n5/1P1B4/4K3 w"
	knights  = "4k3/8/8/8/8/5N2/8/1N2K3 w"
	promotes = "3r3k/4P3/8/8/8/8/8/4K3 w"
	passant  = "4k3/8/8/3pP3/8/8/8/4K3 w - d6"
)

func position(tb testing.TB, fen string) *chess.Position {
	tb.Helper()
	g, err := rules.New(fen)
	if err != nil {
		tb.Fatal(err)
	}
	return g.Position()
}

func meanings(pos *chess.Position, text string) string {
	moves, err := Parse(pos, text)
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, m := range moves {
		names = append(names, m.String())
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestWaysToSayAMove(t *testing.T) {
	for _, c := range []struct{ fen, want, texts string }{
		{start, "g1f3", "Nf3|nf3|NF3|g1f3|G1F3|g1-f3|Ng1-f3|Ngf3|1. Nf3!?|♘f3|Ｎｆ３| n f3 |knight to f3|Knight f3.|play Nf3|" +
			"move my knight from g1 to f3, please|g1 to f3|g knight to f3|knight to f 3|马f3|馬f3|马到F3|把马跳到f3。|马从g1走到f3|g1的马到f3"},
		{start, "e2e4", "e4|E4|Pe4|pawn to e4|e pawn to e4|e2 e4|兵e4|我走e4"},
		{start, "b2b4", "b4|B4|b2b4"},
		{start, "b1c3", "b1c3|Nc3"},
		{start, "a2a3", "a3|a pawn to a3"},
		{busy, "e1g1", "O-O|0-0|o-o|00|OO|e1g1|Kg1|castle kingside|castle king side|short castle|短易位|王翼易位"},
		{busy, "e1c1", "O-O-O|0-0-0|0–0–0|castle long|castles queenside|长易位|后翼王车易位"},
		{busy, "e1c1 e1g1", "castle|王车易位"},
		{busy, "e2a6", "Bxa6|bxa6|Ba6|bishop takes bishop|take the bishop with my bishop|take a bishop|象吃a6|用象吃象"},
		{busy, "d5e6", "dxe6|de6|xe6|pawn takes e6|d takes e6|d5 takes|兵吃e6"},
		{busy, "f3f6", "Qxf6|queen takes the knight on f6|后吃马|皇后吃掉f6的马"},
		{twoBs, "b2c3", "bxc3"},
		{twoBs, "d2c3", "Bxc3|bishop takes"},
		{twoBs, "b2c3 d2c3", "BXC3|take on c3|take the knight"},
		{knights, "b1d2 f3d2", "Nd2|knight to d2|马d2"},
		{knights, "b1d2", "Nbd2|nbd2|N1d2|knight on b1 to d2|b knight to d2"},
		{promotes, "e7e8q", "e8=Q|e8q|e7e8q|e8(Q)+|e8 queen|pawn to e8 queen|e8 promote to a queen|兵e8升变为后"},
		{promotes, "e7d8n", "exd8=N|pawn takes rook, promote to knight|pawn takes d8 knight"},
		{promotes, "e7e8b e7e8n e7e8q e7e8r", "e8|e7e8"},
		{passant, "e5d6", "exd6|exd6 e.p.|en passant|pawn takes pawn|吃过路兵"},
	} {
		for text := range strings.SplitSeq(c.texts, "|") {
			if got := meanings(position(t, c.fen), text); got != c.want {
				t.Errorf("%q means %s, want %s", text, got, c.want)
			}
		}
	}
}

func TestAnIllegalMoveGetsItsReason(t *testing.T) {
	for _, c := range []struct{ fen, text, want string }{
		{start, "don't play e4", "can't read"},
		{start, "不要走e4", "can't read"},
		{start, "", "can't read"},
		{start, "e9", "can't read"},
		{start, "e4 e5 Nf3", "can't read"},
		{start, strings.Repeat("e4", 5000), "can't read"},
		{start, "e5", "or two from its starting square"},
		{start, "e3e4", "no piece on e3"},
		{start, "e7e5", "belongs to the other side"},
		{start, "Bc4", "bishop on f1 is blocked by the piece on e2"},
		{start, "Nd2", "own pawn is on d2"},
		{start, "Ne5", "None of those pieces can reach e5"},
		{start, "g1g3", "two squares one way"},
		{start, "exd3", "diagonally only to capture"},
		{start, "Nxf3", "no such piece to capture on f3"},
		{start, "e4=Q", "reaches the last rank"},
		{start, "O-O", "a piece stands on f1"},
		{start, "en passant", "straight after"},
		{knights, "Qd4", "White has no queen"},
		{knights, "0-0", "already moved"},
		{"4k3/8/8/4p3/4P3/8/8/4K3 w", "e5", "straight ahead"},
		{"4k3/4r3/8/8/8/8/4N3/4K3 w", "Nc3", "pinned: moving it would leave your king to the rook on e7"},
		{"4k3/4r3/8/8/8/8/P7/4K3 w", "a3", "in check from the rook on e7"},
		{"4k3/3r4/8/8/8/8/P7/4K3 w", "Kd1", "rook on d7 would attack"},
		{"4k3/4r3/8/8/8/8/8/4K2R w K", "O-O", "out of check"},
		{"4k3/5r2/8/8/8/8/8/4K2R w K", "e1g1", "through check: f1"},
		{"4k3/6r1/8/8/8/8/8/4K2R w K", "castle", "into check: g1"},
		{"7k/8/8/K2pP2r/8/8/8/8 w - d6", "exd6", "pinned"},
	} {
		if got := meanings(position(t, c.fen), c.text); !strings.Contains(got, c.want) {
			t.Errorf("%.20q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestEveryLegalMoveIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for _, fen := range []string{start, busy, promotes} {
		pos := position(t, fen)
		for range 30 {
			moves := pos.ValidMoves()
			if len(moves) == 0 {
				break
			}
			for _, m := range moves {
				for _, text := range []string{m.String(), rules.SAN(pos, &m), Describe(pos, &m).Error()} {
					if got := meanings(pos, text); got != m.String() {
						t.Fatalf("in %s, %q means %s, want %s", pos, text, got, m.String())
					}
				}
			}
			pos = pos.Update(&moves[random.IntN(len(moves))])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"Nf3", "0-0", "马f3", "take d5 with the knight", "e8=Q", "a1a1", "\xff", "pawn e8 king", "with",
		"Ｎｆ３！", "♘×f7+", "1... e.p.", "a takes", "x", "h8 promote to a king", "用象吃象", "王翼王车易位", "e1e1", "Ka1b2c3", "d5 takes d6 en passant",
	} {
		f.Add(seed)
	}
	var positions []*chess.Position
	for _, fen := range []string{start, busy, twoBs, promotes, passant} {
		positions = append(positions, position(f, fen))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, pos := range positions {
			moves, err := Parse(pos, text)
			if (err == nil) == (len(moves) == 0) || err != nil && err.Error() == "" {
				t.Fatalf("%q gave %v and %v", text, moves, err)
			}
			if m, err := ParseSAN(pos, text); err == nil && len(text) <= maxLength && (len(moves) != 1 || moves[0].String() != m.String()) {
				t.Fatalf("%q is %s in a file, but %v when typed", text, m, moves)
			}
			for _, m := range moves {
				if _, legal := rules.Find(pos, m.String()); !legal {
					t.Fatalf("%q gave the illegal %s", text, m)
				}
			}
		}
	})
}
