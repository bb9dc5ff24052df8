package card

import (
	"cmp"
	"fmt"
	"strings"
)

func (m *mender) element(at string, value any) object {
	var node object
	switch value := value.(type) {
	case object:
		node = value
	case string:
		node = object{"text": value}
	case []any:
		node = object{"items": value}
	default:
		m.warn(at, "left out a value that is not an element")
		return nil
	}
	switch kind := m.kind(at, node, guessElement(node)); {
	case kind == "":
		return m.unknown(at, node, m.element)
	case strings.HasPrefix(kind, "Action."):
		m.warn(at, "put the action in an ActionSet")
		node = object{"type": "ActionSet", "actions": []any{node}}
	case kind == "AdaptiveCard" || kind == "Column":
		m.warn(at, "made the %s a Container", kind)
		node["type"] = "Container"
	}
	m.properties(at, node)
	m.child(at, node, "fallback", m.element)
	if !m.content(at, node) {
		return nil
	}
	return node
}

func guessElement(node object) string {
	for _, clue := range [][2]string{
		{"text", "TextBlock"}, {"columns", "ColumnSet"}, {"items", "Container"}, {"facts", "FactSet"},
		{"choices", "Input.ChoiceSet"}, {"actions", "ActionSet"}, {"url", "Image"},
	} {
		if node[clue[0]] != nil {
			return clue[1]
		}
	}
	return ""
}

// content mends what is particular to an element's type, and reports whether
// there is anything to draw.
func (m *mender) content(at string, node object) bool {
	kind := text(node["type"])
	switch {
	case strings.HasPrefix(kind, "Input."):
		return m.input(at, node)
	case strings.HasPrefix(kind, "Chart."):
		return m.chart(at, node)
	}
	switch kind {
	case "TextBlock":
		return m.textBlock(at, node)
	case "Image":
		m.rename(at, node, "url", "src", "source")
		m.rename(at, node, "altText", "alt")
		return m.require(at, node, "url")
	case "ImageSet":
		m.children(at, node, "images", m.image)
	case "Container":
		m.container(at, node)
	case "ColumnSet":
		m.rename(at, node, "columns", "items")
		m.children(at, node, "columns", m.box("Column"))
	case "ActionSet":
		m.rename(at, node, "actions", "items", "buttons")
		m.children(at, node, "actions", m.action)
	case "FactSet":
		m.pairs(at, node, "facts")
	case "Table":
		m.table(at, node)
	case "Carousel":
		m.children(at, node, "pages", m.box("CarouselPage"))
	case "ProgressBar", "Countdown":
		m.rename(at, node, "value", "progress", "percent")
		numbers(node, "value", "max", "seconds", "total")
	}
	return true
}

func (m *mender) textBlock(at string, node object) bool {
	m.rename(at, node, "text", "value", "content", "title")
	if !m.require(at, node, "text") {
		return false
	}
	node["text"] = text(node["text"])
	// The format's default cuts a sentence off at the card's edge, which no author wants.
	if node["wrap"] == nil {
		node["wrap"] = true
	}
	return true
}

func (m *mender) image(at string, value any) object {
	if url, ok := value.(string); ok {
		value = object{"type": "Image", "url": url}
	}
	return m.element(at, value)
}

func (m *mender) container(at string, node object) {
	m.rename(at, node, "items", "body", "elements", "children", "content")
	if actions := node["actions"]; actions != nil {
		m.warn(at, "put its actions in an ActionSet")
		node["items"] = append(list(node["items"]), object{"type": "ActionSet", "actions": actions})
		delete(node, "actions")
	}
	m.children(at, node, "items", m.element)
}

// box mends the containers that have one place, such as a Column in a ColumnSet.
// Anything else found in that place is put inside one.
func (m *mender) box(kind string) func(string, any) object {
	return func(at string, value any) object {
		node, ok := value.(object)
		if given := text(node["type"]); !ok || !strings.EqualFold(cmp.Or(given, kind), kind) || given == "" && node["text"] != nil {
			m.warn(at, "put it in a %s", kind)
			if _, isList := value.([]any); !ok && !isList {
				value = object{"type": "TextBlock", "text": text(value)}
			}
			node = object{"items": list(value)}
		}
		node["type"] = kind
		m.properties(at, node)
		m.container(at, node)
		return node
	}
}

func (m *mender) table(at string, node object) {
	widest := 0
	m.children(at, node, "rows", func(at string, value any) object {
		row, ok := value.(object)
		if !ok {
			row = object{"cells": value}
		}
		row["type"] = "TableRow"
		m.children(at, row, "cells", m.box("TableCell"))
		widest = max(widest, len(list(row["cells"])))
		return row
	})
	// The renderer hides every cell that has no column.
	columns := list(node["columns"])
	var headings []any
	for i, column := range columns {
		if heading, ok := column.(string); ok {
			headings, columns[i] = append(headings, heading), object{"width": 1}
		}
	}
	for len(columns) < widest {
		columns = append(columns, object{"width": 1})
	}
	node["columns"] = append([]any{}, columns...)
	if headings != nil {
		m.warn(at, "made the column names a first row")
		node["rows"] = append([]any{headings}, list(node["rows"])...)
		m.table(at, node)
	}
}

// pairs mends facts or choices, which are both lists of titles with values.
func (m *mender) pairs(at string, node object, key string) {
	m.rename(at, node, key, "options", "items")
	if table, ok := node[key].(object); ok && table["title"] == nil {
		var pairs []any
		for _, title := range sortedKeys(table) {
			pairs = append(pairs, object{"title": title, "value": table[title]})
		}
		m.warn(at, "made %q a list", key)
		node[key] = pairs
	}
	m.children(at, node, key, func(at string, value any) object {
		pair, ok := value.(object)
		if !ok {
			pair = object{"title": value}
		}
		m.rename(at, pair, "title", "label", "name", "key", "text")
		title, content := text(pair["title"]), text(pair["value"])
		if key == "choices" && pair["value"] == nil {
			content = title
		} else if key == "choices" {
			title = cmp.Or(title, content)
		}
		pair["title"], pair["value"] = title, content
		return pair
	})
}

// identify gives an input an id of its own, without which its value is lost.
func (m *mender) identify(at string, node object) {
	m.rename(at, node, "id", "name")
	given := text(node["id"])
	if given != "" && strings.Contains(at, ".fallback") {
		return // it takes the place of its element, so they may share one
	}
	id := cmp.Or(given, "input")
	for n := len(m.ids) + 1; m.ids[id]; n++ {
		id = fmt.Sprintf("%s%d", cmp.Or(given, "input"), n)
	}
	if id != given {
		m.warn(at, "gave it the id %q, as each input needs its own", id)
	}
	node["id"], m.ids[id] = id, true
}

func (m *mender) input(at string, node object) bool {
	m.identify(at, node)
	if node["type"] == "Input.Number" {
		numbers(node, "value", "min", "max")
	} else if node["value"] != nil {
		node["value"] = text(node["value"])
	}
	if t := typed(node); t.Kind != "" {
		m.typedInput(at, node, t)
	}
	switch node["type"] {
	case "Input.Toggle":
		m.rename(at, node, "title", "label", "text")
	case "Input.ChoiceSet":
		m.pairs(at, node, "choices")
		return m.require(at, node, "choices")
	}
	return true
}

func (m *mender) chart(at string, node object) bool {
	name, amount := "x", "y"
	switch node["type"] {
	case "Chart.Timeline":
		return m.require(at, node, "rows")
	case "Chart.Donut":
		name, amount = "legend", "value"
	}
	point := func(at string, value any) object {
		point, ok := value.(object)
		if !ok {
			m.warn(at, "left out a point that is not {%q, %q}", name, amount)
			return nil
		}
		m.rename(at, point, name, "x", "legend", "label", "name", "title")
		m.rename(at, point, amount, "y", "value", "count")
		numbers(point, amount)
		return point
	}
	// Microsoft's own line chart keeps its series under "data".
	if data := list(node["data"]); len(data) > 0 && name == "x" {
		if first, _ := data[0].(object); first["values"] != nil {
			m.rename(at, node, "series", "data")
		}
	}
	numbers(node, "min", "max", "goal")
	m.children(at, node, "data", point)
	m.children(at, node, "series", func(at string, value any) object {
		series, _ := value.(object)
		if series != nil {
			m.rename(at, series, "legend", "name", "label")
			m.rename(at, series, "values", "data")
			m.children(at, series, "values", point)
		}
		return series
	})
	return node["series"] != nil || m.require(at, node, "data")
}
