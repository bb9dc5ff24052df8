package agent

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"agentforge/agent/display"
)

func TestAFormReturnsUntilItsAnswersFitTheSchema(t *testing.T) {
	const schema = `{"type":"object","required":["mail"],"properties":{
		"mail":{"type":"string","format":"email"},"age":{"type":"integer","minimum":1},"height":{"type":"number"},
		"site":{"type":"string","format":"uri"},"born":{"type":"string","format":"date"},"at":{"type":"string","format":"date-time"},
		"name":{"type":"string","minLength":2},"towns":{"type":"array","items":{"type":"string","enum":["Paris, Texas","Leeds"]}}}}`
	b := newBench(t, openManifest)
	var sent json.RawMessage
	wait := async(func() (err error) {
		sent, _, err = b.room.Requests.Host().Elicit(t.Context(), "books", "About you", json.RawMessage(schema))
		return err
	})
	good := map[string]string{
		"mail": " kim＠example.org ", "age": "４", "height": "", "site": "https://example.org", "born": "2030/1/31",
		"at": "2030-01-31T09:00:00Z", "name": "Kim", "towns": "Paris, Texas,Leeds",
	}
	for _, tc := range []struct{ field, typed, fault string }{
		{"mail", "notmail", "Mail must be an e-mail address"},
		{"mail", " ", "Mail is needed"},
		{"age", "4.5", "Age must be a whole number"},
		{"age", "0", "Age must be at least 1"},
		{"height", "1,5", "Height must be a number"},
		{"site", "example", "Site must be a whole address"},
		{"born", "2030-02-30", "Born must be a date"},
		{"at", "noon", "At must be a date and a time"},
		{"name", "K", "Name must have at least 2"},
		{"towns", "York", "must be one of"},
	} {
		values := maps.Clone(good)
		values[tc.field] = tc.typed
		b.answer(display.AskForm, display.Answer{Yes: true, Values: values})
		again := b.until("the form again", func(s display.State) bool { return len(s.Questions) > 0 }).Questions[0]
		_, rest, _ := strings.Cut(string(again.Card), `"id":"`+tc.field+`"`)
		beside, _, _ := strings.Cut(rest, `"id":`)
		holds(t, beside, `"value":"`+tc.typed+`"`, tc.fault)
		equal(t, "faults shown", strings.Count(string(again.Card), "attention"), 1)
	}
	b.answer(display.AskForm, display.Answer{Yes: true, Values: good})
	b.must(wait())
	equal(t, "what is sent", string(sent), `{"age":4,"at":"2030-01-31T09:00:00Z","born":"2030-01-31","mail":"kim@example.org",`+
		`"name":"Kim","site":"https://example.org","towns":["Paris, Texas","Leeds"]}`)
}
