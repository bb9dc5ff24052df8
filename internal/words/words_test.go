package words

import (
	"fmt"
	"testing"
)

func TestWords(t *testing.T) {
	for _, tc := range [][2]string{
		{Index("readFile 红楼梦 Café_2"), "read file 红 楼 红楼 梦 楼梦 café 2"},
		{Any(`the "OR" near* 红楼梦`), `"near" OR "楼梦" OR "红楼"`},
		{All("Re 书"), `"re"* "书"*`},
		{Any("?!"), ""},
		{Clip("汉字汉字", 7), "汉字…"},
		{Excerpt("Some filler here. More filler. The key is red. And so on.", "which keys?", 15), "…The key is red.…"},
		{fmt.Sprint(Rank("creating invoices", []string{"list files", "list an invoice", "create invoice"})), "[2 1]"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %q, want %q", tc[0], tc[1])
		}
	}
}
