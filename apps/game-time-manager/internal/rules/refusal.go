package rules

import (
	"fmt"
	"os"
)

// Vars are the values of a sentence's placeholders.
type Vars = map[string]any

// A Refusal tells a person why their input was not taken, and the way out. The
// sentence and its values stay apart so that it can be translated.
type Refusal struct {
	English string // with ${name} placeholders
	Vars    Vars
}

// Refuse returns a [Refusal].
func Refuse(english string, vars Vars) error { return &Refusal{english, vars} }

func (r *Refusal) Error() string {
	return os.Expand(r.English, func(name string) string { return fmt.Sprint(r.Vars[name]) })
}
