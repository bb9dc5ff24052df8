package serverkit_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

type waterArgs struct {
	Plant   string   `json:"plant" is:"required" about:"Its name" max:"5"`
	Minutes *int     `json:"minutes" reads:"duration" min:"0" max:"120"`
	Days    []string `json:"days" one_of:"mon tue" max:"2"`
	Key     string   `json:"key" is:"secret repeated" title:"Key"`
}

// A garden has one tool, whose preview says how wet the ground is.
type garden struct {
	*server.MCPServer
	wet int
}

func newGarden() *garden {
	g := new(garden)
	water := func(_ context.Context, _ serverkit.Call, args waterArgs) (serverkit.Plan, error) {
		return serverkit.Plan{Summary: phrase.New("wet ${n}", "n", g.wet), Apply: func() (serverkit.Reply, error) {
			g.wet++
			text, err := json.Marshal(args)
			return serverkit.Reply{Text: string(text)}, err
		}}, nil
	}
	g.MCPServer = serverkit.New("garden", "en", []serverkit.Tool{{Name: "water", Strict: true, Code: serverkit.Change(new(sync.Mutex), water)}})
	return g
}

func (g *garden) call(t *testing.T, tool, args string, meta map[string]any) (*mcp.CallToolResult, string) {
	t.Helper()
	req := mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: json.RawMessage(args), Meta: mcp.NewMetaFromMap(meta)}}
	result, err := g.GetTool(tool).Handler(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result, mcp.GetTextFromContent(result.Content[0])
}

func TestTheStructIsTheSchema(t *testing.T) {
	const want = `{"type":"object","properties":{"plant":{"type":"string","description":"Its name","maxLength":5},` +
		`"minutes":{"type":"integer","minimum":0,"maximum":120,"x-reads":"duration"},` +
		`"days":{"type":"array","items":{"type":"string","enum":["mon","tue"]},"maxItems":2},` +
		`"key":{"type":"string","title":"Key","writeOnly":true,"x-repeat":true}},"required":["plant"]}`
	if got := string(newGarden().GetTool("water").Tool.RawInputSchema); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestArgumentsThatDoNotFitNeverReachTheCode(t *testing.T) {
	g := newGarden()
	for args, want := range map[string]string{
		`[]`:                                     "one JSON object",
		`{}`:                                     "plant is needed",
		`{"plant": "geranium"}`:                  "plant must have at most 5 characters",
		`{"plant": 3}`:                           "plant must be a JSON string",
		`{"plant": "ivy", "minutes": 1.5}`:       "minutes must be a whole number",
		`{"plant": "ivy", "minutes": "3 hours"}`: "minutes must be at most 120",
		`{"plant": "ivy", "minutes": "a while"}`: "a while",
		`{"plant": "ivy", "days": ["mon", "sun"]}`: "days must be one of: mon, tue",
		`{"plant": "ivy", "litres": 2}`:            "no argument named litres; there are: plant, minutes, days, key",
	} {
		if result, got := g.call(t, "water", args, nil); !result.IsError || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want a refusal with %q", args, got, want)
		}
	}
	if g.wet != 0 {
		t.Errorf("the code ran %d times", g.wet)
	}
}

func TestAFormSavesOnlyWhatWasChanged(t *testing.T) {
	for args, want := range map[string]string{
		`{"plant": "ivy", "minutes": 30, "shown": {"minutes": "30"}}`:     `"minutes":null`,
		`{"plant": "ivy", "minutes": "1h30", "shown": {"minutes": "30"}}`: `"minutes":90`,
		`{"plant": "ivy", "shown": {"minutes": "30"}}`:                    `"minutes":0`,
	} {
		if _, got := newGarden().call(t, "water", args, nil); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestOnlyThePlanThatWasShownIsApplied(t *testing.T) {
	g := newGarden()
	shown, _ := g.call(t, "preview_water", `{"plant": "ivy"}`, nil)
	approved := map[string]any{contract.SealKey: shown.StructuredContent.(contract.Preview).Seal}
	if result, text := g.call(t, "water", `{"plant": "ivy"}`, approved); result.IsError {
		t.Fatal(text)
	}
	if result, _ := g.call(t, "water", `{"plant": "ivy"}`, approved); !result.IsError || g.wet != 1 {
		t.Errorf("a stale approval was applied; the ground is wet %d", g.wet)
	}
}
