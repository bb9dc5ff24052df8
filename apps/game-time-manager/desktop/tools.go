package desktop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

func (d *desktop) server() *server.MCPServer {
	s := server.NewMCPServer("desktop", "1.0.0", server.WithToolCapabilities(false), server.WithRecovery())
	game := mcp.WithString("game", mcp.Required(), mcp.Title("Game"), mcp.Description("The game's name or id"))
	s.AddTool(tool("launch", "Starting the game", "Start one of the child's games, if play is allowed now.", false, game), handle(d, d.launch))
	s.AddTool(tool("list_tabs", "Checking the game browser", "List the games open in the game browser.", true), handle(d, d.listTabs))
	s.AddTool(tool("close_tabs", "Closing the game's tabs", "Close one game's tabs in the game browser; other tabs stay.", false, game), handle(d, d.closeTabs))
	s.AddTool(tool("test_warning", "Trying a warning", "Show and sound a sample warning.", false), handle(d, d.testWarning))
	s.AddTool(tool("protect", "Turning on protection", "Install the guard as a system service. The OS asks for an administrator.", false), handle(d, d.protect))
	s.AddTool(tool("unprotect", "Turning off protection", "Remove the guard's system service. The OS asks for an administrator.", false), handle(d, d.unprotect))
	return s
}

func tool(name, title, description string, readOnly bool, more ...mcp.ToolOption) mcp.Tool {
	return mcp.NewTool(name, append(more, mcp.WithToolTitle(title), mcp.WithDescription(description),
		mcp.WithReadOnlyHintAnnotation(readOnly), mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false))...)
}

type reply struct {
	contract.Screen
	Games []string `json:"games,omitempty"`
}

// A sayer puts sentences into the caller's language.
type sayer struct {
	deck     *deck.Deck
	language string
	waiting  func() // tells the host that the call is still alive
}

func (s sayer) that(english string, vars deck.Vars) string {
	return s.deck.Say(s.language, english, vars)
}

func (s sayer) reply(english string, vars deck.Vars, games ...string) reply {
	return reply{contract.Screen{Message: s.that(english, vars)}, games}
}

func handle[Args any](d *desktop, run func(context.Context, sayer, Args) (reply, error)) server.ToolHandlerFunc {
	return mcp.NewTypedToolHandler(func(ctx context.Context, req mcp.CallToolRequest, args Args) (*mcp.CallToolResult, error) {
		beats := 0.0
		say := sayer{d.deck, cmp.Or(contract.CallOf(req).Language, d.env.Language), func() {
			beats++
			contract.Progress(ctx, req, beats, 0, "")
		}}
		r, err := run(ctx, say, args)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultStructured(r, r.Message), nil
	})
}

// listTabs names games only: what else the child has open is not the model's business.
func (d *desktop) listTabs(ctx context.Context, say sayer, _ struct{}) (reply, error) {
	var names []string
	for _, tab := range d.browser.tabs(ctx) {
		if game := d.gameAt(tab.URL); game.ID != "" && !slices.Contains(names, game.Name) {
			names = append(names, game.Name)
		}
	}
	if len(names) == 0 {
		return say.reply("No game is open in the game browser.", nil), nil
	}
	return say.reply("Open in the game browser: ${games}.", deck.Vars{"games": strings.Join(names, ", ")}, names...), nil
}

func (d *desktop) closeTabs(ctx context.Context, say sayer, wish link.Wish) (reply, error) {
	name := ""
	err := d.browser.closeTabs(ctx, func(address string) bool {
		game := d.gameAt(address)
		chosen := game.ID != "" && (game.ID == wish.Game || strings.EqualFold(game.Name, wish.Game))
		if chosen {
			name = game.Name
		}
		return chosen
	})
	if name == "" {
		return reply{}, errors.New(say.that("${game} is not open in the game browser.", deck.Vars{"game": wish.Game}))
	}
	return say.reply("Closed ${game}.", deck.Vars{"game": name}, name), err
}

// gameAt returns the game at a web address, or a zero Game.
func (d *desktop) gameAt(address string) games.Game {
	web := d.webGames()
	id := games.AtURL(web, address)
	if i := slices.IndexFunc(web, func(g games.Game) bool { return g.ID == id }); i >= 0 {
		return web[i]
	}
	return games.Game{}
}

func (d *desktop) testWarning(ctx context.Context, say sayer, _ struct{}) (reply, error) {
	notice := link.Notice{Title: say.that("This is how a warning looks", nil), Body: say.that("It comes with a chime before game time ends.", nil)}
	if err := d.alerts.deliver(ctx, notice); err != nil {
		return reply{}, errors.New(say.that("The warning did not fully get through: ${why}", deck.Vars{"why": err.Error()}))
	}
	return say.reply("You should have seen a notification and heard a chime. If not, check the volume and Do Not Disturb.", nil), nil
}

func (d *desktop) protect(ctx context.Context, say sayer, _ struct{}) (reply, error) {
	// The administrator may be another account, with another home.
	err := elevate(ctx, say, "--home", d.home.Data, "guard", "install")
	return say.reply("Protection is on. The guard now starts with the computer, and a standard account cannot stop it.", nil), err
}

func (d *desktop) unprotect(ctx context.Context, say sayer, _ struct{}) (reply, error) {
	err := elevate(ctx, say, "guard", "uninstall")
	return say.reply("Protection is off. The service is removed, and its records are kept.", nil), err
}

// elevate keeps the call alive while someone finds the administrator's password.
func elevate(ctx context.Context, say sayer, args ...string) error {
	done := make(chan error, 1)
	go func() { done <- service.Elevate(ctx, args...) }()
	for {
		select {
		case <-time.After(5 * time.Second):
			say.waiting()
		case err := <-done:
			if errors.Is(err, service.ErrDeclined) {
				return errors.New(say.that("No administrator approved it, so nothing changed.", nil))
			}
			return err
		}
	}
}
