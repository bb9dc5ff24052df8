package games

import (
	"errors"
	"strings"
)

// vdf is a value in Valve's key-value text format: a string or a block. Keys
// are lower-cased, as Steam ignores their case.
type vdf struct {
	text   string
	blocks map[string]vdf
}

func (v vdf) get(key string) string { return v.blocks[key].text }

const maxVDFDepth = 32

func parseVDF(text string) (vdf, error) { return (&vdfReader{text}).block(0) }

type vdfReader struct{ rest string }

func (r *vdfReader) block(depth int) (vdf, error) {
	if depth > maxVDFDepth {
		return vdf{}, errors.New("its blocks are nested more than 32 deep")
	}
	v := vdf{blocks: map[string]vdf{}}
	for {
		if r.skipSpace(); depth == 0 && r.rest == "" || depth > 0 && r.take("}") {
			return v, nil
		}
		key, err := r.quoted()
		if err != nil {
			return vdf{}, err
		}
		var value vdf
		if r.skipSpace(); r.take("{") {
			value, err = r.block(depth + 1)
		} else {
			value.text, err = r.quoted()
		}
		if err != nil {
			return vdf{}, err
		}
		v.blocks[strings.ToLower(key)] = value
	}
}

func (r *vdfReader) take(prefix string) (ok bool) {
	r.rest, ok = strings.CutPrefix(r.rest, prefix)
	return ok
}

func (r *vdfReader) skipSpace() {
	for r.rest = strings.TrimSpace(r.rest); r.take("//"); r.rest = strings.TrimSpace(r.rest) {
		_, r.rest, _ = strings.Cut(r.rest, "\n")
	}
}

func (r *vdfReader) quoted() (string, error) {
	if r.take(`"`) {
		var s strings.Builder
		for r.rest != "" {
			if r.take(`"`) {
				return s.String(), nil
			}
			if strings.HasPrefix(r.rest, `\\`) || strings.HasPrefix(r.rest, `\"`) {
				r.rest = r.rest[1:]
			}
			s.WriteByte(r.rest[0])
			r.rest = r.rest[1:]
		}
	}
	return "", errors.New("it is cut short, or not in Steam's format")
}
