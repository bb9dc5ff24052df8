package web

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestCitationsAreHeldToThePagesThatWereRead(t *testing.T) {
	pages := library(t.TempDir())
	for address, text := range map[string]string{
		"https://example.org/Light_(tower)": "It was built of [granite](https://example.org/stone) in 1874,\nafter **two** wrecks on the reef.",
		"https://example.org/灯塔":            "灯塔于一八七四年用花岗岩建成。",
	} {
		if err := pages.keep(address, page{URL: address, Title: "The long story of a lighthouse", Text: text, Fetched: time.Now()}); err != nil {
			t.Fatal(err)
		}
	}
	const cited = " [1](https://example.org/Light_(tower))."
	for report, want := range map[string]string{
		"Built in 1874" + cited:                                           "1 sources, 0 quotations",
		`"Built of granite in 1874, after two wrecks"` + cited:            "1 sources, 1 quotations",
		`“It was built of granite … [on] the reef”` + cited:               "1 sources, 1 quotations",
		`See "The long story of a lighthouse", a "sea mark"` + cited:      "1 sources, 1 quotations",
		"Run `curl https://example.net/`" + cited:                         "1 sources, 0 quotations",
		"“于一八七四年用花岗岩建成”（HTTP://EXAMPLE.org/%E7%81%AF%E5%A1%94/）。" + cited: "2 sources, 1 quotations",

		"Built in 1874.": "cites nothing",
		"See <https://example.org/stone>" + cited:              "not read: https://example.org/stone.",
		"![](https://example.org/灯塔?note=1)" + cited:           "not read",
		`"Built of granite in 1875, after two wrecks"` + cited: "none of its sources says",
		`"After two wrecks … it was built of granite"` + cited: "none of its sources says",
		"“于一八七四年用花岗岩建成”" + cited:                               "none of its sources says",
	} {
		sources, quotations, err := checkCitations(report, nil, pages.find)
		if got := fmt.Sprintf("%d sources, %d quotations, %v", len(sources), quotations, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", report, got, want)
		}
	}
}
