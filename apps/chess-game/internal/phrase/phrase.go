// Package phrase holds sentences until the reader's language is known, so that
// the packages that explain chess need not carry a language around.
package phrase

import (
	"errors"

	"agentforge/internal/deck"
)

// A Phrase is an English sentence with ${name} placeholders, and their values.
// It is also an error, for the refusals that a player reads.
type Phrase struct {
	english string
	pairs   []any
}

// New takes the sentence, then names and values in turn. A value may be another
// Phrase or an error. A test holds every literal given here to a translation.
func New(english string, pairs ...any) Phrase { return Phrase{english, pairs} }

// From returns the phrase in err, or its text as it is.
func From(err error) Phrase {
	if p, ok := errors.AsType[Phrase](err); ok {
		return p
	}
	return Phrase{"${error}", []any{"error", err.Error()}}
}

// In translates the phrase and fills it in.
func (p Phrase) In(d *deck.Deck, language string) string {
	vars := deck.Vars{}
	for i := 0; i+1 < len(p.pairs); i += 2 {
		name, _ := p.pairs[i].(string)
		vars[name] = p.pairs[i+1]
		if inner, ok := p.pairs[i+1].(error); ok {
			vars[name] = From(inner).In(d, language)
		}
	}
	return d.Say(language, p.english, vars)
}

// Error gives the phrase in English.
func (p Phrase) Error() string { return p.In(new(deck.Deck), "en") }

// Excerpt shortens a user's text for quoting in a sentence.
func Excerpt(text string) string { return Shorten(text, 40) }

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
