// Package ledger is what a guard stores: the family's facts and counters, and a
// checkpoint of what they and this computer add up to.
package ledger

import (
	"encoding/json"

	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/ledger/first"
	"agentforge/internal/sqlite"
)

// format is that of [State]. Release 1.0 wrote none.
const format = 2

// State is the checkpoint: all that enforcement needs. The guard holds it in
// memory, so no failure of the disk can stop a decision, and starts from it, so
// that no fact is read again.
type State struct {
	Format int   `json:"format"`
	Seq    int64 `json:"seq"` // counts saves, to tell which copy is newer
	// Family is the fold of every fact so far, and Counters are those of the last days.
	Family   family.State    `json:"fold"`
	Counters family.Counters `json:"counters,omitempty"`
	Device   device.State    `json:"device"`
	// Lineage is what the ids are made from, in records that release 1.0 began.
	Lineage first.Lineage `json:"lineage,omitempty"`
}

// NewState returns a checkpoint that follows the one numbered seq.
func NewState(seq int64, l first.Lineage, f family.State, c family.Counters, d device.State) *State {
	return &State{format, seq, f, c, d, l}
}

func newState() *State { return &State{Format: format, Device: device.New()} }

// A copyOf is a checkpoint in either format.
type copyOf struct {
	*State
	old *first.State
}

func decode(data []byte) (c copyOf, err error) {
	if json.Unmarshal(data, &c.State) != nil || c.State == nil || c.Seq == 0 {
		return copyOf{}, sqlite.ErrDamaged
	}
	switch {
	case c.Format > format:
		return copyOf{}, sqlite.ErrNewer
	case c.Format == format && c.Device.Pen.Device != "":
		return c, nil
	case c.Format == format || json.Unmarshal(data, &c.old) != nil:
		return copyOf{}, sqlite.ErrDamaged
	}
	c.Device.Clock = c.old.Clock
	return c, nil
}
