// Package blueprint reads the plan of a project from whatever a model wrote.
// A sensible default is better than an error, and every repair is reported.
package blueprint

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/kaptinlin/jsonrepair"
)

// A Blueprint is what will be built, and for whom.
type Blueprint struct {
	Brief      Brief      `json:"brief"`
	Experience Experience `json:"experience"`
	Site       Site       `json:"site"`
}

// Brief is the project in short.
type Brief struct {
	ProjectTitle string `json:"projectTitle"`
	Kind         Kind   `json:"kind"`
	Summary      string `json:"summary"`
	Language     string `json:"language"` // of everything generated, as a BCP 47 tag
	Roles        []Role `json:"roles"`
}

// Kind is what a project becomes.
type Kind string

// The kinds.
const (
	WebSite Kind = "site"
	App     Kind = "app" // an AgentForge app; its pages and sections are its screens and their parts
)

// A Role is one kind of user. Exactly one is primary.
type Role struct {
	RoleID      string   `json:"roleId"`
	RoleName    string   `json:"roleName"`
	Primary     bool     `json:"primary"`
	Goals       []string `json:"goals"`
	CoreActions []string `json:"coreActions"`
}

// Experience is how it should feel.
type Experience struct {
	DesignIntent string `json:"designIntent"`
}

// Site is the pages. There is at least one, and each has a section.
type Site struct {
	Pages []Page `json:"pages"`
}

// A Page is sections, top to bottom.
type Page struct {
	Slug     string    `json:"slug"`
	Title    string    `json:"title"`
	Sections []Section `json:"sections"`
}

// A Section becomes one component.
type Section struct {
	FileName string `json:"fileName"` // a component's name, unique in the project
	Title    string `json:"title"`
	Intent   string `json:"intent"`
}

// The limits on a text. A real blueprint is a few KiB, six levels deep.
const (
	maxBytes  = 256 << 10
	maxDepth  = 64
	maxStarts = 20 // places where an object might begin
)

// ErrNoShape means that a text holds no blueprint.
var ErrNoShape = errors.New(`no blueprint found: give one JSON object with "brief", "experience" and "site"; ` +
	`or with "projectTitle", "designIntent" and "pages"; or with "title", "designIntent" and "sections"`)

// Parse finds a blueprint in text, which may be fenced, wrapped in prose or
// slightly broken. It lists what it had to repair.
func Parse(text string) (Blueprint, []string, error) { return Blueprint{}.Amend(text) }

// Amend is [Parse] for a text that changes b. What the text leaves out stays as it is in b.
func (b Blueprint) Amend(text string) (Blueprint, []string, error) {
	if len(text) > maxBytes {
		return Blueprint{}, nil, fmt.Errorf("the text is longer than the limit of %d KiB", maxBytes>>10)
	}
	if nesting(text) > maxDepth {
		return Blueprint{}, nil, fmt.Errorf("the text is nested deeper than the limit of %d levels", maxDepth)
	}
	head := headless(text)
	if parts, ok := shape(map[string]any(head)); ok && parts.pages != nil {
		return b.amended(parts, normaliser{repairs: []string{noBrace}})
	}
	for range maxStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		text = text[start:]
		var n normaliser
		value, length := n.decode(text)
		if parts, ok := shape(value); ok {
			if head != nil {
				parts, n.repairs = parts.after(head), append(n.repairs, noBrace)
			}
			return b.amended(parts, n)
		}
		text = text[length:]
	}
	if parts, ok := shape(map[string]any(head)); ok {
		return b.amended(parts, normaliser{repairs: []string{noBrace}})
	}
	return Blueprint{}, nil, ErrNoShape
}

func (b Blueprint) amended(p parts, n normaliser) (Blueprint, []string, error) {
	if len(b.Site.Pages) > 0 {
		p = p.over(b)
	}
	b = n.blueprint(p)
	return b, n.repairs, nil
}

func nesting(text string) (deepest int) {
	depth := 0
	for _, r := range text {
		switch r {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// decode reads the object that text starts with, and says how much of text can be skipped.
func (n *normaliser) decode(text string) (value any, length int) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&value) == nil {
		return value, int(decoder.InputOffset())
	}
	text, _, _ = strings.Cut(text, "```")
	// An object that was cut short runs to the end; otherwise prose may follow it.
	candidates := []string{text[:strings.LastIndexByte(text, '}')+1], text}
	if strings.Count(text, "{") > strings.Count(text, "}") {
		candidates[0], candidates[1] = candidates[1], candidates[0]
	}
	for _, candidate := range candidates {
		mended, err := jsonrepair.Repair(candidate)
		if err == nil && strings.HasPrefix(mended, "{") && json.Unmarshal([]byte(mended), &value) == nil {
			n.report("JSON", "was broken, and was mended")
			break
		}
	}
	return value, 1
}

// parts is a blueprint's fields, from whichever shape they came in.
type parts struct {
	brief, experience object
	pages             any
}

// The names that models give to a field.
var (
	titleKeys   = []string{"projectTitle", "title", "name"}
	summaryKeys = []string{"summary", "description", "projectDescription"}
)

// over fills what p lacks from b.
func (p parts) over(b Blueprint) parts {
	var value any
	encoded, _ := json.Marshal(b)
	_ = json.Unmarshal(encoded, &value) // it has just been written
	was, _ := shape(value)
	for _, keys := range [][]string{titleKeys, summaryKeys, {"kind"}, {"language"}, {"roles"}} {
		if len(asList(p.brief.get(keys...))) == 0 {
			p.brief[fold(keys[0])] = was.brief.get(keys[0])
		}
	}
	if p.experience.get("designIntent") == nil {
		p.experience = was.experience
	}
	if len(asList(p.pages)) == 0 {
		p.pages = was.pages
	}
	return p
}

// shape tries the nested shape, then the flat one, then the single page.
func shape(value any) (parts, bool) {
	top := asObject(value)
	if inner := asObject(top.get("blueprint")); inner != nil {
		top = inner
	}
	brief, experience := asObject(top.get("brief")), asObject(top.get("experience"))
	site := siteIn(top, experience, brief)
	_, hasPages := top.get("pages").([]any)
	_, hasSections := top.get("sections").([]any)
	switch {
	case brief != nil || site.get("pages") != nil:
		// A field at the wrong level is still what was meant.
		return parts{top.with(brief), top.with(brief).with(experience), pagesOf(top.with(site))}, true
	case hasPages, hasSections, top.get("projectTitle") != nil:
		return parts{top, top, pagesOf(top)}, true
	}
	return parts{}, false
}

// siteIn finds the site, which a missing brace leaves inside the object before it.
func siteIn(places ...object) object {
	for _, place := range places {
		for _, item := range asList(place.get("site")) {
			if site := asObject(item); site != nil {
				return site
			}
		}
	}
	return nil
}

func pagesOf(o object) any {
	if len(asList(o.get("pages"))) > 0 || o.get("sections") == nil {
		return o.get("pages")
	}
	return []any{map[string]any{"title": o.get("title", "projectTitle"), "slug": "home", "sections": o.get("sections")}}
}
