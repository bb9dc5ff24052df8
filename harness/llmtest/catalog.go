package llmtest

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"agentforge/internal/settings"
)

func (s *Server) list(w http.ResponseWriter, _ *http.Request) {
	prefix := ""
	if s.dialect == settings.Gemini {
		prefix = "models/"
	}
	fmt.Fprint(w, encode(object{"object": "list", "data": []object{{"id": prefix + "test-model"}, {"id": prefix + "gpt-4o-mini"}}}))
}

func (s *Server) props(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprint(w, encode(object{"chat_template_caps": object{"supports_tools": !s.noTools}, "default_generation_settings": object{"n_ctx": s.window}}))
}

// embed counts words, so texts that share words are near each other. It
// answers in reverse, since only the index promises an order.
func (s *Server) embed(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Input) == 0 || len(request.Input) > 100 || slices.Contains(request.Input, "") {
		fail(w, Fail(http.StatusBadRequest, "input must be 1 to 100 texts, none empty"))
		return
	}
	var data []object
	for i, text := range slices.Backward(request.Input) {
		vector := make([]float32, 64)
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			vector[crc32.ChecksumIEEE([]byte(strings.Trim(word, ".,?!")))%64]++
		}
		data = append(data, object{"index": i, "embedding": vector})
	}
	fmt.Fprint(w, encode(object{"object": "list", "data": data}))
}
