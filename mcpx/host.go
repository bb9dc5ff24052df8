package mcpx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/internal/phrase"
)

// Host is what servers may ask of the app. A nil function is not offered.
// Each context carries the values of the [Hub.Call] that is running, if any,
// and ends with it. That call's deadline stands still meanwhile.
type Host struct {
	// Elicit asks the user to fill in a form; ok is false if they decline.
	// Values may all be strings: they are converted to the schema's types.
	Elicit func(ctx context.Context, server, message string, schema json.RawMessage) (values json.RawMessage, ok bool, err error)
	// Sample asks the model, once the user approves.
	Sample func(ctx context.Context, server string, req SampleRequest) (SampleReply, error)
	// Roots returns the folders that the user has chosen.
	Roots func() []string
	// Input asks for the value of a ${input:id}.
	Input func(context.Context, Input) (string, error)
	// OpenURL opens an http or https address in the browser, once the user
	// approves: a sign-in page, or one that a server asks for.
	OpenURL func(ctx context.Context, server, url string) error
	// Changed says that a server's state or tools are different. It may be
	// called from any goroutine, and must not block.
	Changed func()
}

// A SampleRequest is a server's question for the model.
type SampleRequest struct {
	System      string
	Messages    []SampleMessage
	MaxTokens   int
	Temperature *float64
	Hints       []string // the names of the models it would like, best first
}

// A SampleMessage is one message of a [SampleRequest].
type SampleMessage struct {
	Role   string // "user" or "assistant"
	Text   string
	Images []Image
}

// A SampleReply is the model's answer to a [SampleRequest].
type SampleReply struct {
	Text      string
	Model     string
	Truncated bool
}

var errNoInput = errors.New("it needs an answer from you")

// offers declares what the host can do over t, and nothing that it cannot.
func (c *conn) offers(t transport.Interface) []client.ClientOption {
	host := c.server.hub.opts.Host
	caps := mcp.ClientCapabilities{Extensions: map[string]any{viewExtension: map[string]any{"mimeTypes": []string{viewType}}}}
	var opts []client.ClientOption
	if _, oneWay := t.(*transport.SSE); oneWay {
		host = Host{}
	}
	if host.Elicit != nil {
		caps.Elicitation = &mcp.ElicitationCapability{Form: &struct{}{}}
		if host.OpenURL != nil {
			caps.Elicitation.URL = &struct{}{}
		}
		opts = append(opts, client.WithElicitationHandler(c))
	}
	if host.Sample != nil {
		opts = append(opts, client.WithSamplingHandler(c))
	}
	if host.Roots != nil {
		opts = append(opts, client.WithRootsHandler(c))
	}
	return append(opts, client.WithClientCapabilities(caps))
}

// Elicit puts a server's question to the user.
func (c *conn) Elicit(ctx context.Context, req mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	host, res := c.server.hub.opts.Host, &mcp.ElicitationResult{}
	ctx, done := c.attend(ctx)
	defer done()
	res.Action = mcp.ElicitationResponseActionDecline
	if req.Params.Mode == mcp.ElicitationModeURL {
		if c.openURL(ctx, req.Params.URL) == nil {
			res.Action = mcp.ElicitationResponseActionAccept
		}
		return res, nil
	}
	if host.Elicit == nil {
		return nil, errors.ErrUnsupported
	}
	schema, err := json.Marshal(req.Params.RequestedSchema)
	if err != nil {
		return nil, err
	}
	var written any
	if raw, ok := c.form.Load().(json.RawMessage); ok && json.Unmarshal(raw, &written) == nil && reflect.DeepEqual(written, req.Params.RequestedSchema) {
		schema = raw
	}
	switch values, ok, err := host.Elicit(ctx, c.server.config.Name, req.Params.Message, schema); {
	case ctx.Err() != nil:
		res.Action = mcp.ElicitationResponseActionCancel
	case err != nil:
		return nil, err
	case ok:
		res.Action, res.Content = mcp.ElicitationResponseActionAccept, fillForm(schema, values)
	}
	return res, nil
}

// noteForm keeps an elicitation's schema as the server wrote it. mcp-go hands
// it over as a map, which would put the form's fields in alphabetical order.
func (c *conn) noteForm(message []byte) {
	if bytes.Contains(message, []byte(`"requestedSchema"`)) {
		c.form.Store(field[json.RawMessage](field[json.RawMessage](message, "params"), "requestedSchema"))
	}
}

// fillForm gives each answer the type that the schema asks for, and each
// field left empty its default.
func fillForm(schema, values json.RawMessage) map[string]any {
	filled := map[string]any{}
	for name, property := range field[map[string]json.RawMessage](schema, "properties") {
		value := field[any](values, name)
		text, isText := value.(string)
		switch kind := field[string](property, "type"); {
		case value == nil || isText && text == "":
			value = field[any](property, "default")
		case isText && kind == "array":
			value = strings.Split(text, ",") // as a card sends several choices
		case isText && (kind == "number" || kind == "integer" || kind == "boolean"):
			_ = json.Unmarshal([]byte(text), &value) // otherwise the server says what is wrong
		}
		if value != nil {
			filled[name] = value
		}
	}
	return filled
}

// sendToBrowser opens the pages that a server wants visited before it runs a
// tool, and returns the error that says what to do next.
func (c *conn) sendToBrowser(ctx context.Context, steps []mcp.ElicitationParams) error {
	ctx, done := c.attend(ctx)
	defer done()
	for _, step := range steps {
		if err := c.openURL(ctx, step.URL); err != nil {
			return phrase.Errorf("it needs a step in the browser first: %w", err)
		}
	}
	return errors.New("it needs a step in the browser first; finish that, then try again")
}

// openURL refuses other schemes because the OS would hand them to any program.
func (c *conn) openURL(ctx context.Context, address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return phrase.Errorf("%q is not a web address", address)
	}
	open := c.server.hub.opts.Host.OpenURL
	if open == nil {
		return errors.New("no browser can be opened from here; open the app's window")
	}
	return open(ctx, c.server.config.Name, address)
}

// CreateMessage puts a server's question to the model.
func (c *conn) CreateMessage(ctx context.Context, req mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	sample := c.server.hub.opts.Host.Sample
	if sample == nil {
		return nil, errors.ErrUnsupported
	}
	ask := SampleRequest{System: req.SystemPrompt, MaxTokens: req.MaxTokens}
	if req.Temperature != 0 {
		ask.Temperature = &req.Temperature
	}
	if req.ModelPreferences != nil {
		for _, hint := range req.ModelPreferences.Hints {
			ask.Hints = append(ask.Hints, hint.Name)
		}
	}
	for _, m := range req.Messages {
		content, err := json.Marshal(m.Content)
		if err != nil {
			return nil, err
		}
		texts, images := readContent(content)
		ask.Messages = append(ask.Messages, SampleMessage{Role: string(m.Role), Text: strings.Join(texts, "\n"), Images: images})
	}
	ctx, done := c.attend(ctx)
	defer done()
	reply, err := sample(ctx, c.server.config.Name, ask)
	if err != nil {
		return nil, err
	}
	res := &mcp.CreateMessageResult{Model: cmp.Or(reply.Model, "unknown"), StopReason: "endTurn"}
	res.Role, res.Content = mcp.RoleAssistant, mcp.NewTextContent(reply.Text)
	if reply.Truncated {
		res.StopReason = "maxTokens"
	}
	return res, nil
}

// ListRoots tells a server which folders the user has chosen.
func (c *conn) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	res := &mcp.ListRootsResult{Roots: []mcp.Root{}}
	if roots := c.server.hub.opts.Host.Roots; roots != nil {
		for _, dir := range roots() {
			uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
			res.Roots = append(res.Roots, mcp.Root{URI: uri.String(), Name: filepath.Base(dir)})
		}
	}
	return res, nil
}

// RootsChanged tells the running servers to ask for the roots again.
func (h *Hub) RootsChanged() {
	for _, s := range h.enabled() {
		c := s.current()
		if c == nil {
			continue
		}
		h.spawn(func() {
			if <-c.settled; c.ctx.Err() == nil && !c.stateless() {
				_ = c.client.RootListChanges(c.ctx) // a lost connection is reported by the next call
			}
		})
	}
}

// input returns the value of a ${input:id}, asking only the first time.
func (c *conn) input(ctx context.Context, in Input) (string, error) {
	h := c.server.hub
	ctx, done := c.attend(ctx)
	defer done()
	h.asking.Lock()
	defer h.asking.Unlock()
	if value, ok := h.answers.Load(in.ID); ok {
		return value.(string), nil
	}
	value, err := in.Default, error(nil)
	if in.Server = c.server.config.Name; h.opts.Host.Input != nil {
		value, err = h.opts.Host.Input(ctx, in)
	} else if value == "" {
		err = errors.New("open the app's window to give it")
	}
	if err != nil {
		return "", fmt.Errorf("%w (%s): %w", errNoInput, cmp.Or(in.Description, in.ID), err)
	}
	h.answers.Store(in.ID, value)
	return value, nil
}

// forgetInputs has the next start ask again, as a mistyped answer may be why this one failed.
func (s *server) forgetInputs() {
	x := s.expander()
	x.ask = func(in Input) (string, error) {
		s.hub.answers.Delete(in.ID)
		return "", nil
	}
	x.server(s.config)
}
