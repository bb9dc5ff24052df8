package notify

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestAToastKeepsItsWordsAsText(t *testing.T) {
	var toast struct {
		Text []string `xml:"visual>binding>text"`
	}
	want := []string{`</text><a b="c">`, "Tom & Jerry"}
	if err := xml.Unmarshal([]byte(Note{Title: want[0], Body: want[1], Urgent: true}.toastXML()), &toast); err != nil || !slices.Equal(toast.Text, want) {
		t.Error(toast, err)
	}
}
