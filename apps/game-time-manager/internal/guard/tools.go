package guard

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/release"
	"agentforge/mcpx/contract"
)

// handlers gives each tool in tools/*.json its code.
func handlers() map[string]handler {
	return map[string]handler{
		"home":   answers((*call).home),
		"status": answers((*call).status),

		"setup":             answers((*call).setup),
		"unlock":            answers((*call).unlock),
		"lock":              answers((*call).lock),
		"recover":           answers((*call).recover),
		"change_pin":        answers((*call).changePIN),
		"new_recovery_code": answers((*call).newRecoveryCode),
		"set_child_pin":     answers((*call).setChildPIN),

		"choose_player": answers((*call).choosePlayer),
		"sign_in":       answers((*call).choosePlayer),
		"sign_out":      answers((*call).signOut),
		"request_time":  answers((*call).requestTime),

		"parent":   answers((*call).parent),
		"overview": answers((*call).overview),
		"running":  answers((*call).running),

		"grant":            changes((*call).grant),
		"set_rules":        changes((*call).setRules),
		"set_game_rule":    changes((*call).setGameRule),
		"add_exception":    changes((*call).addException),
		"remove_exception": changes((*call).removeException),
		"pause":            changes((*call).pause),
		"parent_plays":     changes((*call).parentPlays),
		"stop_play":        changes((*call).stopPlay),
		"resume":           changes((*call).resume),
		"add_game":         changes((*call).addGame),
		"remove_game":      changes((*call).removeGame),
		"add_child":        changes((*call).addChild),
		"edit_child":       changes((*call).editChild),
		"save_child":       changes((*call).saveChild),
		"set_apps":         changes((*call).setApps),
		"remove_child":     changes((*call).removeChild),
		"set_family":       changes((*call).setFamily),
		"answer":           changes((*call).answer),

		"quiz":         answers((*call).quiz),
		"quiz_answer":  answers((*call).quizAnswer),
		"quiz_hint":    answers((*call).quizHint),
		"quiz_explain": answers((*call).quizExplain),

		"report":       answers((*call).report),
		"report_files": answers((*call).filesPage),
		"print_week":   savesFile(".html", (*call).printWeek),
		"export_csv":   savesFile(".csv", (*call).exportCSV),
		"backup":       savesFile(".json", (*call).backup),
		"restore":      {answers((*call).restore).run, answers((*call).previewRestore).run},

		link.SyncTool:   answers((*call).sync),
		link.PermitTool: answers((*call).permit),
	}
}

// A toolFile describes tools, by name.
type toolFile map[string]struct {
	Title, Description string
	Parent             bool // it needs the parent's token
	Early              bool // it works before set-up
	ReadOnly           bool
	// For is who is offered it: "model" (and cards too), "app" (cards only) or "desktop".
	For        string
	Properties json.RawMessage
	Required   []string
	Output     json.RawMessage // properties; needed only to mark secrets
}

func (g *Guard) newServer() (*server.MCPServer, error) {
	s := server.NewMCPServer("gametime", release.Version(), server.WithResourceCapabilities(true, false))
	s.AddResource(mcp.NewResource(statusURI, "Time left", mcp.WithMIMEType("application/json")), g.readStatus)
	tools, err := readTools()
	code := handlers()
	for name, t := range tools {
		h, ok := code[name]
		if !ok {
			return nil, fmt.Errorf("the tool %s has no handler", name)
		}
		tool := mcp.Tool{Name: name, Title: t.Title, Description: t.Description, RawInputSchema: objectSchema(t.Properties, t.Required)}
		if t.Output != nil {
			tool.RawOutputSchema = objectSchema(t.Output, nil)
		}
		tool.Annotations = mcp.ToolAnnotation{ReadOnlyHint: &t.ReadOnly, OpenWorldHint: new(false)}
		tool.Meta = visibleTo(t.For)
		if h.preview != nil {
			preview := tool
			preview.Name, preview.Description = "preview_"+name, "Says what "+name+" would do."
			preview.Meta, preview.Annotations.ReadOnlyHint = visibleTo("app"), new(true)
			tool.Meta.AdditionalFields[contract.PreviewKey] = preview.Name
			s.AddTool(preview, g.serveTool(h.preview, t.Parent, t.Early, true))
		}
		s.AddTool(tool, g.serveTool(h.run, t.Parent, t.Early, name != link.SyncTool))
	}
	return s, err
}

func readTools() (toolFile, error) {
	all := toolFile{}
	names, err := fs.Glob(files, "tools/*.json")
	for _, name := range names {
		var tools toolFile
		data, _ := files.ReadFile(name) // it was just listed
		if err := json.Unmarshal(data, &tools); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		maps.Copy(all, tools)
	}
	return all, err
}

func objectSchema(properties json.RawMessage, required []string) json.RawMessage {
	if properties == nil {
		properties = json.RawMessage("{}")
	}
	schema, _ := json.Marshal(struct { // its parts have just been parsed
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", properties, required})
	return schema
}

func visibleTo(who string) *mcp.Meta {
	visibility := map[string][]string{"model": {"model", "app"}, "app": {"app"}, "desktop": {}}[who]
	return &mcp.Meta{AdditionalFields: map[string]any{"ui": map[string]any{"visibility": visibility}}}
}
