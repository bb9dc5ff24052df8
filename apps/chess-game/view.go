package chess

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/chess-game/internal/diagram"
	"agentforge/apps/chess-game/internal/webboard"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

const (
	viewURI  = "ui://chess/board.html"
	viewType = "text/html;profile=mcp-app"
)

// page is the view as one document, since an MCP App may load nothing else. The
// link tells its script how to reach the tools: "mcp" or "http".
func page(link string) (string, error) {
	parts := []string{"{{link}}", link, "{{pieces}}", diagram.Pieces}
	for _, name := range []string{"board.css", "vendor.js", "board.js"} {
		content, err := files.ReadFile("view/dist/" + name)
		if err != nil {
			return "", err
		}
		parts = append(parts, "/*"+name+"*/", string(content))
	}
	frame, err := files.ReadFile("view/dist/index.html")
	return strings.NewReplacer(parts...).Replace(string(frame)), err
}

func (c *club) addView() {
	c.server.AddResource(mcp.NewResource(viewURI, "Chess board", mcp.WithMIMEType(viewType)),
		func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			html, err := page("mcp")
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: viewURI, MIMEType: viewType, Text: html}}, err
		})
}

type svgAnswer struct {
	answer
	SVG string `json:"svg"`
}

func (c call) boardSVG(ctx context.Context, _ serverkit.None) (a svgAnswer, err error) {
	t, err := c.table(ctx)
	if err != nil {
		return a, err
	}
	a.FEN, a.SVG = t.shown().FEN(), diagram.SVG(t.shown(), t.learner())
	a.facts = a.SVG
	return a, nil
}

type urlAnswer struct {
	answer
	URL   string `json:"url"`
	Title string `json:"title"`
}

func (c call) embeddableURL(context.Context, serverkit.None) (a urlAnswer, err error) {
	if c.site == nil {
		html, err := page("http")
		if err != nil {
			return a, err
		}
		if c.site, err = webboard.Start(html, c.callFromPage); err != nil {
			return a, err
		}
	}
	a.URL, a.Title, a.facts = c.site.URL, c.say(phrase.New("Chess")), c.site.URL
	return a, nil
}

// callFromPage runs the tools that the board uses. None of them reads or writes
// a file of the user's, as no host stands between the page and them.
func (c *club) callFromPage(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	allowed := []string{"show_board", "new_game", "move", "take_back", "reopen_game", "resign", "draw", "hint", "review", "lesson", "puzzle", "open_game"}
	if !slices.Contains(allowed, request.Params.Name) {
		return nil, fmt.Errorf("the page cannot use the tool %q", request.Params.Name)
	}
	request.Params.Meta = &mcp.Meta{AdditionalFields: map[string]any{contract.CallerKey: string(contract.View)}}
	return c.server.GetTool(request.Params.Name).Handler(ctx, request)
}

// viewWords returns the view's own words. It has the English ones built in.
func (c call) viewWords() map[string]phrase.Forms {
	if c.Tag() == phrase.English {
		return nil
	}
	return phrase.Installed().File(c.Tag(), "chess-board")
}
