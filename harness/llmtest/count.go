package llmtest

import (
	"sync"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

var o200k = sync.OnceValue(func() *tiktoken.Tiktoken {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	encoding, err := tiktoken.GetEncoding("o200k_base")
	if err != nil {
		panic(err) // its table is embedded
	}
	return encoding
})

// Count is how many tokens text is in the o200k encoding, for benchmarks.
func Count(text string) int { return len(o200k().EncodeOrdinary(text)) }

// Count is the message's size in o200k tokens, with the few that frame it.
func (m Message) Count() int {
	const frame = 4
	n := frame + Count(m.Text)
	for _, c := range m.Calls {
		n += frame + Count(c.Name) + Count(c.Args)
	}
	return n
}

// Count is the tool's size in o200k tokens, schema included.
func (t Tool) Count() int { return Count(t.Name) + Count(t.Description) + Count(string(t.Schema)) }

// Count is the request's size in o200k tokens.
func (r Request) Count() (n int) {
	for _, m := range r.Messages {
		n += m.Count()
	}
	for _, t := range r.Tools {
		n += t.Count()
	}
	return n
}
