package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"agentforge/agent/event"
	"agentforge/internal/phrase"
	"agentforge/internal/words"
	"agentforge/mcpx"
)

func (p Program) callCommand() *cobra.Command {
	var o opening
	cmd := &cobra.Command{
		Use:   "call APP TOOL [JSON or -]",
		Short: "Call one tool and print its result as JSON",
		Long: "Call one tool through the gate, with no model, and print its structured result\n" +
			"as one JSON value. The arguments are a JSON object; - reads it from standard\n" +
			"input. " + secretVar + " unlocks the guarded role for this call.",
		Example:           `  agentforge call ./my-app notes/add '{"text": "Buy milk"}'`,
		Args:              takes("APP", "TOOL", "[JSON]"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			arguments, err := toolArguments(optional(args, 2))
			if err != nil {
				return err
			}
			return h.call(ctx, args[0], args[1], arguments, o)
		}),
	}
	o.bind(cmd)
	return cmd
}

// toolArguments never repeats what it was given, which may hold a secret.
func toolArguments(arg string) (json.RawMessage, error) {
	text, err := argumentOrInput(arg)
	if err != nil {
		return nil, err
	}
	text = cmp.Or(text, "{}")
	var fields map[string]json.RawMessage
	err = json.Unmarshal([]byte(text), &fields)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, misuse{phrase.Errorf(`the arguments are not JSON (%w, at byte %d); write them like '{"name": "value"}'`, err, syntax.Offset)}
	} else if fields == nil {
		return nil, misuse{errors.New(`the arguments must be a JSON object, like '{"name": "value"}'`)}
	}
	return json.RawMessage(text), nil
}

func (h *host) call(ctx context.Context, app, tool string, args json.RawMessage, o opening) error {
	o.unlock = true
	a, done, err := h.open(ctx, app, o)
	if err != nil {
		return err
	}
	defer done()
	switch result, err := a.Call(ctx, tool, args); {
	case err != nil:
		return err
	case result.Outcome != event.OK:
		return errors.New(result.Text)
	case len(result.Structured) > 0:
		return printJSON(result.Structured)
	case json.Valid([]byte(result.Text)):
		return printJSON(json.RawMessage(result.Text))
	default:
		return printJSON(result.Text)
	}
}

// A listedTool is a line of "tools --json".
type listedTool struct {
	Tool        string          `json:"tool"`
	ModelName   string          `json:"model_name,omitempty"` // absent if hidden from the model
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	ReadOnly    bool            `json:"read_only"`
	Schema      json.RawMessage `json:"input_schema"`
}

func listTool(t mcpx.Tool) listedTool {
	listed := listedTool{Tool: t.ID(), Title: t.Title, Description: t.Description, ReadOnly: t.ReadOnly, Schema: t.Schema}
	if t.ForModel {
		listed.ModelName = t.WireName
	}
	return listed
}

func (p Program) toolsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "tools [APP]",
		Short:             "List the tools of an app's servers",
		Args:              takes("[APP]"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			a, done, err := h.open(ctx, optional(args, 0), opening{})
			if err != nil {
				return err
			}
			defer done()
			// One broken server fails the command, but the others' tools still come.
			tools, broken := a.Kit().Tools(ctx)
			listed := make([]listedTool, len(tools))
			for i, t := range tools {
				listed[i] = listTool(t)
			}
			if len(tools) == 0 && broken == nil {
				note("%s", h.translate("This app has no tools. Servers are added in its mcp.json."))
			}
			return errors.Join(broken, printList(listed, asJSON, func(t listedTool) []string {
				summary, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(t.Description, t.Title)), "\n")
				return []string{t.Tool, words.Clip(summary, 100)}
			}))
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each tool, with its schema, as a line of JSON")
	return cmd
}

func (p Program) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "undo APP",
		Short:             "Take back the last task's changes to files",
		Args:              takes("APP"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			a, done, err := h.open(ctx, args[0], opening{})
			if err != nil {
				return err
			}
			defer done()
			summary, err := a.Undo(ctx, 0)
			if err == nil {
				say("%s", summary)
			}
			return err
		}),
	}
}
