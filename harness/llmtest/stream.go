package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"agentforge/internal/settings"
)

// A stream writes one step as server-sent events.
type stream struct {
	w             http.ResponseWriter
	dialect       string
	left, closing <-chan struct{}
}

func (s *stream) send(r Request, step Step) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	switch {
	case step.Raw != nil:
		for _, line := range step.Raw {
			s.line(line)
		}
	case r.Responses:
		s.response(r, step)
	default:
		s.chat(r, step)
	}
}

func (s *stream) line(text string) {
	fmt.Fprint(s.w, text, "\n\n")
	_ = http.NewResponseController(s.w).Flush() // fails only if the client left
}

func (s *stream) data(v object) { s.line("data: " + encode(v)) }

func (s *stream) delta(delta object) {
	s.data(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

// proceed reports whether the client is still there after the step's wait.
func (s *stream) proceed(step Step) bool {
	if step.Wait == nil {
		return true
	}
	select {
	case <-step.Wait:
		return true
	case <-s.left:
	case <-s.closing:
	}
	return false
}

// pieces cuts text as a tokenizer might, into 50 pieces at most.
func pieces(text string) []string {
	var out []string
	for piece := range slices.Chunk([]rune(text), max(5, len(text)/50)) {
		out = append(out, string(piece))
	}
	return out
}

func (s *stream) chat(r Request, step Step) {
	s.delta(object{"role": "assistant", "content": ""})
	s.think(step.Reasoning)
	for _, piece := range pieces(step.Text) {
		s.delta(object{"content": piece})
	}
	if !s.proceed(step) {
		return
	}
	finish := "stop"
	usage := object{"prompt_tokens": step.Input, "completion_tokens": step.Output, "prompt_tokens_details": object{"cached_tokens": step.Cached}}
	if s.dialect == settings.Gemini {
		s.geminiCalls(step)
		s.data(object{"choices": []object{}, "usage": usage})
	} else if len(step.Calls) > 0 {
		s.calls(step)
		finish = "tool_calls"
	}
	if step.Cut {
		return
	}
	s.data(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": cmp.Or(step.Finish, finish)}}})
	if r.wire.StreamOptions.IncludeUsage {
		s.data(object{"choices": []object{}, "usage": usage})
	}
	s.line("data: [DONE]")
}

func (s *stream) think(reasoning string) {
	for _, piece := range pieces(reasoning) {
		switch s.dialect {
		case settings.DeepSeek, settings.LlamaCpp:
			s.delta(object{"content": nil, "reasoning_content": piece})
		case settings.Ollama:
			s.delta(object{"reasoning": piece})
		case settings.OpenRouter:
			s.delta(object{"reasoning": piece, "reasoning_details": []object{{"type": "reasoning.text", "index": 0, "text": piece}}})
		}
	}
}

func (s *stream) calls(step Step) {
	for i, c := range step.Calls {
		s.delta(object{"tool_calls": []object{{"index": i, "id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": ""}}}})
		for _, piece := range pieces(c.Args) {
			s.delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
}

// geminiCalls sends whole calls with no index, and the first one's signature in a delta of its own.
func (s *stream) geminiCalls(step Step) {
	for i, c := range step.Calls {
		s.delta(object{"tool_calls": []object{{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Args}}}})
		if i == 0 {
			s.delta(object{"tool_calls": []object{{"extra_content": object{"google": object{"thought_signature": step.Reasoning}}}}})
		}
	}
}

func (s *stream) response(r Request, step Step) {
	event := func(kind string, fields object) {
		fields["type"] = kind
		s.line("event: " + kind + "\ndata: " + encode(fields))
	}
	event("response.created", object{"response": object{"status": "in_progress", "error": nil}})
	if step.Reasoning != "" {
		item := object{"type": "reasoning", "id": "rs_1", "summary": []object{}}
		if slices.Contains(r.wire.Include, "reasoning.encrypted_content") {
			item["encrypted_content"] = step.Reasoning
		}
		event("response.output_item.done", object{"item": item})
	}
	for _, piece := range pieces(step.Text) {
		event("response.output_text.delta", object{"delta": piece})
	}
	if !s.proceed(step) {
		return
	}
	for _, c := range step.Calls {
		event("response.function_call_arguments.delta", object{"delta": c.Args})
		event("response.output_item.done", object{"item": object{"type": "function_call", "call_id": c.ID, "name": c.Name, "arguments": c.Args}})
	}
	usage := object{"input_tokens": step.Input, "output_tokens": step.Output, "input_tokens_details": object{"cached_tokens": step.Cached}}
	switch {
	case step.Cut:
	case step.Finish == "length":
		event("response.incomplete", object{"response": object{"usage": usage, "incomplete_details": object{"reason": "max_output_tokens"}}})
	default:
		event("response.completed", object{"response": object{"usage": usage}})
	}
}
