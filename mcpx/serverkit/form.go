package serverkit

import (
	"fmt"
	"slices"
)

// A Form is what each input held when its card was drawn, by the input's id.
//
// A button that sends it back in its data, under "shown", saves only what the
// person changed. So Save cannot write an old value over one that was set
// elsewhere meanwhile.
type Form map[string]string

// takeForm returns the form that sent the arguments, if one did, and leaves in them only what was changed.
func takeForm(args map[string]any) Form {
	drawn, ok := args["shown"].(map[string]any)
	if !ok {
		return nil
	}
	delete(args, "shown")
	shown := Form{}
	cleared, _ := args["clear"].([]any) // the inputs whose "No limit" is ticked
	for id, value := range drawn {
		shown[id] = fmt.Sprint(value)
		now, sent := args[id]
		switch {
		case sent && fmt.Sprint(now) == shown[id]:
			delete(args, id)
		case !sent && shown[id] != "" && !slices.Contains(cleared, any(id)):
			args[id] = "" // it was emptied, and a host leaves out what is empty
		}
	}
	if cleared != nil {
		args["clear"] = slices.DeleteFunc(cleared, func(id any) bool { return drawn[fmt.Sprint(id)] == "" })
	}
	return shown
}
