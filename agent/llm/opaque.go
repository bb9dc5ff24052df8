package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"strings"
)

// opaque is what an endpoint wants back with a reply. It is stored in
// conversations, so its JSON form may only grow.
type opaque struct {
	Origin           string              `json:"origin"`
	ReasoningContent string              `json:"reasoning_content,omitempty"`
	Reasoning        string              `json:"reasoning,omitempty"`
	Details          []detail            `json:"reasoning_details,omitempty"`
	Extra            json.RawMessage     `json:"extra_content,omitempty"`
	Calls            map[string]keptCall `json:"calls,omitempty"` // by our id
	Items            []json.RawMessage   `json:"items,omitempty"` // reasoning, on the Responses API
}

type keptCall struct {
	ID    string          `json:"id,omitempty"` // the endpoint's own, if ours differs
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// origin identifies who can read an opaque field: an address, whatever the
// provider is called, and behind a gateway the vendor in "vendor/model".
func (t *target) origin() string {
	sum := sha256.Sum256([]byte(address(t.endpoint) + " " + path.Dir(t.name)))
	return fmt.Sprintf("%x", sum[:8])
}

func (o *opaque) keep(id string, c keptCall) {
	if c.ID == "" && c.Extra == nil {
		return
	}
	if o.Calls == nil {
		o.Calls = map[string]keptCall{}
	}
	o.Calls[id] = c
}

func (o opaque) sealed(origin string) json.RawMessage {
	if reflect.ValueOf(o).IsZero() {
		return nil
	}
	if len(o.Details) > 0 {
		o.Reasoning = "" // the details hold the same text
	}
	o.Origin = origin
	data, _ := json.Marshal(o) // it holds only decoded JSON
	return data
}

// unseal returns nothing for another endpoint's fields.
func unseal(data json.RawMessage, origin string) opaque {
	var o opaque
	if json.Unmarshal(data, &o) != nil || o.Origin != origin {
		return opaque{}
	}
	return o
}

// A detail is one of OpenRouter's reasoning_details.
type detail map[string]any

func (d detail) size() (bytes int) {
	for _, field := range []string{"text", "summary", "data"} {
		text, _ := d[field].(string)
		bytes += len(text)
	}
	return bytes
}

// A longText is a field that came in pieces. Joining them as they come would copy it each time.
type longText struct{ strings.Builder }

func (t *longText) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// addDetail joins the pieces of a streamed block, because its signature covers the whole text.
func (o *opaque) addDetail(piece detail) {
	if n := len(o.Details); n == 0 || piece["type"] == "reasoning.encrypted" || !sameBlock(o.Details[n-1], piece) {
		o.Details = append(o.Details, piece)
		return
	}
	block := o.Details[len(o.Details)-1]
	for field, value := range piece {
		before, _ := block[field].(string)
		long, _ := block[field].(*longText)
		more, isText := value.(string)
		switch {
		case isText && (field == "text" || field == "summary"):
			if long == nil {
				long = &longText{}
				long.WriteString(before)
				block[field] = long
			}
			long.WriteString(more)
		case before == "" && long == nil:
			block[field] = value
		}
	}
}

func sameBlock(a, b detail) bool {
	return a != nil && reflect.DeepEqual([]any{a["type"], a["index"]}, []any{b["type"], b["index"]})
}
