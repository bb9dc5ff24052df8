package contract

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
)

// An Operation is the one thing that a call will do to files. A server that
// declares it has the call undone with no copy, whatever the size.
type Operation struct {
	Kind   OperationKind `json:"kind"`
	Path   string        `json:"path"`             // absolute
	To     string        `json:"to,omitempty"`     // for Move: absolute, and free
	SHA256 string        `json:"sha256,omitempty"` // for Write: of the new content, in lower-case hexadecimal
}

// An OperationKind is also a promise of how the server will go about it.
type OperationKind string

// The kinds. Write and Move may make the folders that are missing.
const (
	Write  OperationKind = "write"  // renames a new file, its [Draft], to Path; it never writes into the old one
	Move   OperationKind = "move"   // renames Path to To
	Delete OperationKind = "delete" // renames Path to the call's [AsideKey], or removes it if there is none
)

// Keys that the host sets in the _meta of a call that it has previewed.
const (
	SealKey  = "agentforge/seal"  // the [Preview.Seal] of what was approved
	AsideKey = "agentforge/aside" // for [Delete]: a free path on the same file system
)

// Attic is the name of the folders in which the host keeps what is set aside.
// One may be in the user's folder, and a server should act as if it were not.
const Attic = ".agentforge-undo"

// Draft is where new content for path is written first. The host removes one
// that a kill has left.
func Draft(path, sum string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".agentforge-%.8x", sha256.Sum256([]byte(sum))))
}
