package chess

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/mcpx/contract"
)

// addTools joins the descriptions in schema/tools.json to their code.
func (c *club) addTools() error {
	handlers := map[string]server.ToolHandlerFunc{
		"home":                handle(c, call.home),
		"show_board":          handle(c, call.showBoard),
		"new_game":            handle(c, call.newGame),
		"move":                handle(c, call.move),
		"take_back":           handle(c, call.takeBack),
		"resign":              handle(c, call.resign),
		"draw":                handle(c, call.draw),
		"reopen_game":         handle(c, call.reopen),
		"preview_take_back":   handle(c, call.previewTakeBack),
		"preview_resign":      handle(c, call.previewResign),
		"preview_draw":        handle(c, call.previewDraw),
		"hint":                handle(c, call.hint),
		"review":              handle(c, call.review),
		"list_lessons":        handle(c, call.listLessons),
		"lesson":              handle(c, call.lesson),
		"puzzle":              handle(c, call.puzzle),
		"import_puzzles":      handle(c, call.importPuzzles),
		"profile":             handle(c, call.profile),
		"list_games":          handle(c, call.listGames),
		"open_game":           handle(c, call.openGame),
		"delete_game":         handle(c, call.deleteGame),
		"preview_delete_game": handle(c, call.previewDeleteGame),
		"restore_game":        handle(c, call.restoreGame),
		"game_card":           handle(c, call.gameCard),
		"import_pgn":          handle(c, call.importPGN),
		"export_pgn":          handle(c, call.exportPGN),
		"save_pgn":            handle(c, call.savePGN),
		"preview_save_pgn":    handle(c, call.previewSavePGN),
		"board_svg":           handle(c, call.boardSVG),
		"get_embeddable_url":  handle(c, call.embeddableURL),
	}
	data, err := files.ReadFile("schema/tools.json")
	if err != nil {
		return err
	}
	var tools []mcp.Tool
	if err := json.Unmarshal(data, &tools); err != nil {
		return fmt.Errorf("schema/tools.json: %w", err)
	}
	for _, tool := range tools {
		c.server.AddTool(tool, handlers[tool.Name])
	}
	return nil
}

// A call is one use of a tool. Its methods run with the club locked.
type call struct {
	*club
	request  mcp.CallToolRequest
	language string
	caller   contract.Caller
}

// An answer is the part that every tool's result has.
type answer struct {
	contract.Screen
	FEN   string `json:"fen,omitempty"`
	Board *board `json:"board,omitempty"`

	facts string // what the model is told besides the message
}

// text is what a model reads.
func (a answer) text() string {
	parts := []string{a.Message, a.facts}
	if a.Board != nil {
		parts = append(parts, a.Board.Summary)
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(parts, "\n"), "\n\n", "\n"))
}

type none struct{}

// A preview says what a tool would do, for the host to ask about.
type preview struct{ contract.Preview }

func (p preview) text() string { return p.Summary }

func handle[Args any, Answer interface{ text() string }](c *club, run func(call, context.Context, Args) (Answer, error)) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		from := contract.CallOf(request)
		this := call{c, request, from.Language, from.Caller}
		if this.language == "" {
			this.language = c.language
		}
		var args Args
		if err := request.BindArguments(&args); err != nil {
			return mcp.NewToolResultErrorFromErr("the arguments do not fit the tool", err), nil
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if _, err := c.lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
		defer c.lock.Close()
		result, err := run(this, ctx, args)
		if err != nil {
			return mcp.NewToolResultError(this.say(err)), nil
		}
		return mcp.NewToolResultStructured(result, result.text()), nil
	}
}

// say puts sentences into the caller's language, leaving out the nil ones.
func (c call) say(sentences ...error) string {
	var said []string
	for _, sentence := range sentences {
		if sentence != nil {
			said = append(said, phrase.From(sentence).In(c.deck, c.language))
		}
	}
	if c.language == "zh" {
		return strings.Join(said, "")
	}
	return strings.Join(said, " ")
}

// global puts a card in the panel.
func (c call) global(a *answer, name string, data any) error {
	card, err := c.deck.Card(c.language, name, data)
	a.Cards = &contract.Cards{Global: card}
	return err
}

// assist puts a card above the input.
func (c call) assist(a *answer, name string, data any) error {
	card, err := c.deck.Card(c.language, name, data)
	a.Cards = &contract.Cards{Assist: card}
	return err
}
