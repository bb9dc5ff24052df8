package textprotocol

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"text/template"
)

//go:embed instructions.md
var instructions string

// A Tool is described to the model in [Instructions].
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// Instructions teaches a model the protocol and its tools. It teaches only
// "message" and "mcp_tools": the host's own tools do what the other keys do,
// and small models follow one way better than two.
func Instructions(tools []Tool) string {
	var text strings.Builder
	_ = template.Must(template.New("").Parse(instructions)).Execute(&text, tools) // a Builder cannot fail
	return strings.TrimSpace(text.String())
}

// Encode writes an earlier reply as the model is asked to write its next one.
func Encode(message string, tools []Use) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Message string `json:"message"`
		Tools   []Use  `json:"mcp_tools,omitempty"`
	}{message, tools})
	if err != nil {
		return message
	}
	return strings.TrimSpace(text.String())
}

// Result writes a tool's result for the model.
func Result(tool, text string) string {
	return fmt.Sprintf("<tool_result name=%q>\n%s\n</tool_result>", tool, strings.ReplaceAll(text, "</tool_result", `<\/tool_result`))
}
