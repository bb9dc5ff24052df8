package guard

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"agentforge/apps/game-time-manager/internal/rules"
)

func TestTheManualNamesEveryToolArgumentAndKindOfEntry(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/game-time.md")
	tools, toolsErr := readTools()
	if err != nil || toolsErr != nil {
		t.Fatal(err, toolsErr)
	}
	names := rules.Presets()
	for kind := range entryWords() {
		names = append(names, string(kind))
	}
	for name, tool := range tools {
		var arguments map[string]any
		_ = json.Unmarshal(tool.Properties, &arguments) // a tool may have none
		names = append(names, name)
		for argument := range arguments {
			names = append(names, argument)
		}
	}
	for _, name := range names {
		// The weekdays' budgets are given as a range.
		if !strings.Contains(string(manual), "`"+name+"`") && !strings.HasSuffix(name, "day_minutes") {
			t.Errorf("docs/game-time.md does not name %s", name)
		}
	}
}
