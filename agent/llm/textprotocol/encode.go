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

//go:embed reply.schema.json
var replySchema string

// callSchema is text because the order of its properties is the order that the model writes in.
const callSchema = `{"type":"object","properties":{"action":{"const":%s},"parameters":%s},"required":["action","parameters"]}`

// Schema describes the reply that [Instructions] asks for, to a server that
// can hold its model to one. Calls come before the message, because a small
// model that has already written "Done" sees nothing left to do. There is
// one at most, because such a model fills a list with copies of its first.
func Schema(tools []Tool) json.RawMessage {
	calls := make([]string, len(tools))
	for i, t := range tools {
		name, _ := json.Marshal(t.Name) // a string cannot fail
		calls[i] = fmt.Sprintf(callSchema, name, t.Schema)
	}
	return json.RawMessage(strings.Replace(replySchema, `"CALLS"`, strings.Join(calls, ","), 1))
}

// Encode writes an earlier reply as the model is asked to write its next one.
func Encode(message string, tools []Use) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Tools   []Use  `json:"mcp_tools"`
		Message string `json:"message"`
	}{append([]Use{}, tools...), message})
	if err != nil {
		return message
	}
	return strings.TrimSpace(text.String())
}

// Result writes a tool's result for the model.
func Result(tool, text string) string {
	return fmt.Sprintf("<tool_result name=%q>\n%s\n</tool_result>", tool, strings.ReplaceAll(text, "</tool_result", `<\/tool_result`))
}
