package mcpx

import (
	"encoding/json"
	"errors"
	"time"
)

// A word is a string that people also write as a number or as true or false.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', '{', '[', 'n':
		return json.Unmarshal(data, (*string)(w))
	}
	*w = word(data)
	return nil
}

type words []string

func (ws *words) UnmarshalJSON(data []byte) error {
	var list []word
	err := json.Unmarshal(data, &list)
	*ws = nil
	for _, w := range list {
		*ws = append(*ws, string(w))
	}
	return err
}

type pairs map[string]string

func (p *pairs) UnmarshalJSON(data []byte) error {
	var byName map[string]word
	err := json.Unmarshal(data, &byName)
	*p = pairs{}
	for name, w := range byName {
		(*p)[name] = string(w)
	}
	return err
}

// seconds is a timeout. Hosts disagree on the unit, so more than an hour's
// worth is taken as milliseconds.
type seconds time.Duration

func (s *seconds) UnmarshalJSON(data []byte) error {
	var n float64
	if err := json.Unmarshal(data, &n); err != nil || n <= 0 {
		return errors.New("not a positive number")
	}
	if n > time.Hour.Seconds() {
		n = min(n/1000, 24*time.Hour.Seconds())
	}
	*s = seconds(n * float64(time.Second))
	return nil
}
