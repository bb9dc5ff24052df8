package budget

import (
	"unicode/utf8"

	"agentforge/agent/llm"
)

// Rough costs, in tokens, that do not depend on text.
const (
	perMessage = 4
	perCall    = 8
	perImage   = 1000
)

// Tokens estimates the size of text with no tokenizer, which would differ from
// model to model anyway. [Scale] corrects the estimate for the model in use.
func Tokens(text string) int {
	twelfths := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			twelfths += 12
		case r == ' ', 'a' <= r && r <= 'z':
			twelfths += 3
		default: // capitals, digits and punctuation break text into more pieces
			twelfths += 6
		}
	}
	return (twelfths + 11) / 12
}

func messageTokens(m llm.Message) int {
	n := perMessage + Tokens(m.Text) + perImage*len(m.Images)
	for _, c := range m.Calls {
		n += perCall + Tokens(c.Name) + Tokens(string(c.Args))
	}
	return n
}

func toolTokens(t llm.Tool) int {
	return perCall + Tokens(t.Name) + Tokens(t.Description) + Tokens(string(t.Schema))
}

func sum[T any](items []T, size func(T) int) (n int) {
	for _, item := range items {
		n += size(item)
	}
	return n
}

// Estimate returns the estimated input tokens of a request.
func Estimate(r llm.Request) int { return sum(r.Messages, messageTokens) + sum(r.Tools, toolTokens) }

// Scale is how many real tokens there are to an estimated one. Zero means one.
type Scale float64

func (s Scale) factor() float64 {
	if s == 0 {
		return 1
	}
	return float64(s)
}

// Corrected moves the scale halfway to what a provider reported. It is bounded,
// because a provider that drops old messages, or counts nothing, reports too few.
func (s Scale) Corrected(estimated, reported int) Scale {
	if estimated <= 0 || reported <= 0 {
		return s
	}
	return Scale(min(max((s.factor()+float64(reported)/float64(estimated))/2, 0.8), 4))
}
