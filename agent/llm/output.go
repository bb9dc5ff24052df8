package llm

import (
	"strings"
)

// An output joins the attempts of one request into a stream that never says
// anything twice. Its zero value discards everything.
type output struct {
	yield func(Chunk, error) bool
	stop  func() // called when the reader leaves

	shown    strings.Builder
	said     int  // how much text this attempt has produced
	diverged bool // this attempt does not continue what was shown
}

func (o *output) send(c Chunk, err error) {
	if o.yield != nil && !o.yield(c, err) {
		o.yield = nil
		o.stop()
	}
}

// attempt starts the text over.
func (o *output) attempt() { o.said, o.diverged = 0, false }

func (o *output) text(delta string) {
	if o.diverged {
		return
	}
	again := o.shown.String()[o.said:]
	overlap := min(len(again), len(delta))
	if o.diverged = delta[:overlap] != again[:overlap]; o.diverged {
		return
	}
	o.said += len(delta)
	if fresh := delta[overlap:]; fresh != "" {
		o.shown.WriteString(fresh)
		o.send(Chunk{Text: fresh}, nil)
	}
}

func (o *output) end(reply *Reply, err error) {
	if err == nil {
		if rest, continues := strings.CutPrefix(reply.Text, o.shown.String()); continues && rest != "" {
			o.send(Chunk{Text: rest}, nil)
		}
	}
	o.send(Chunk{Reply: reply}, err)
}
