package contract

import "testing"

func TestAToolWithNoArgumentsSaysSo(t *testing.T) {
	if got := UnknownArgument("name", nil).Error(); got != "There is no argument named name; it takes none." {
		t.Error(got)
	}
}
