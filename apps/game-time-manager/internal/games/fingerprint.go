package games

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Fingerprint identifies a program's contents, whatever the file is called.
type Fingerprint struct {
	Size int64  `json:"size"`
	Sum  string `json:"sum"`
	// Pieces holds short sums from all through the file, by which an edited copy is known. It may be empty.
	Pieces string `json:"pieces,omitempty"`
}

const (
	pieces, pieceSize, pieceDigits = 16, 4 << 10, 8
	// A copy may differ in this many pieces, and by this much in size.
	mostEdits, mostGrowth = 2, 64 << 10
	// Smaller programs are often one stub, in which only an app's name differs.
	leastForPieces = 1 << 20
)

// fingerprint samples a file, because a game's program can be hundreds of
// megabytes. It is zero for a file that cannot be read.
func fingerprint(p string) Fingerprint {
	f, size, err := open(p)
	if err != nil {
		return Fingerprint{}
	}
	defer f.Close()
	file := Fingerprint{Size: size, Sum: sumOf(f, size)}
	if file.Sum == "" {
		return Fingerprint{}
	}
	if size >= leastForPieces && !isRuntime(resolve(p)) {
		var all strings.Builder
		for i := range pieces {
			all.WriteString(pieceOf(f, size, i))
		}
		file.Pieces = all.String()
	}
	return file
}

// isRuntime reports whether a program is Electron or its like, which is nearly the same in a game and in a notes app.
func isRuntime(program string) bool {
	return listing{}.find(filepath.Dir(program), signs().Runtimes) != ""
}

// sumOf samples the start, middle and end of a file's first size bytes.
func sumOf(f io.ReaderAt, size int64) string {
	const sample = 64 << 10
	sum := sha256.New()
	for _, at := range []int64{0, size / 2, max(0, size-sample)} {
		if _, err := io.Copy(sum, io.NewSectionReader(f, at, min(sample, size-at))); err != nil {
			return ""
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

func pieceOf(f io.ReaderAt, size int64, i int) string {
	piece := make([]byte, pieceSize)
	n, _ := f.ReadAt(piece, size/pieces*int64(i)) // a short piece just has another sum
	return fmt.Sprintf("%x", sha256.Sum256(piece[:n]))[:pieceDigits]
}

// is reports whether a file of a given size is the one that was fingerprinted.
// It reads the file only when the size agrees.
func (want Fingerprint) is(file string, size int64) bool {
	return size > 0 && size == want.Size && want.resembles(file, size, false)
}

// resembles also takes a file with bytes added at its end and, with edited, one with a few changed.
func (want Fingerprint) resembles(file string, size int64, edited bool) bool {
	if size == 0 || want.Size <= 0 || max(size-want.Size, want.Size-size) > mostGrowth {
		return false
	}
	f, _, err := open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	if !edited || len(want.Pieces) != pieces*pieceDigits {
		return size >= want.Size && sumOf(f, want.Size) == want.Sum
	}
	edits := 0
	for i := 0; i < pieces && edits <= mostEdits; i++ {
		if pieceOf(f, want.Size, i) != want.Pieces[i*pieceDigits:][:pieceDigits] {
			edits++
		}
	}
	return edits <= mostEdits
}

// inCopyOf reports whether a program is in a copy of a game's folder: the same
// file at the same place, among most of the same names. The file alone could
// be a tool that the game and some other app both bring along.
func (l listing) inCopyOf(folder, program string) bool {
	size := sizeOf(program)
	return slices.ContainsFunc(l.rootsOf(program), func(root string) bool {
		original := filepath.Join(folder, strings.TrimPrefix(program, root))
		if size == 0 || shared(root) || max(size-sizeOf(original), sizeOf(original)-size) > mostGrowth || sizeOf(original) == 0 {
			return false
		}
		theirs, both := l.names(folder), 0
		for _, name := range l.names(root) {
			if _, ok := slices.BinarySearch(theirs, name); ok {
				both++
			}
		}
		return 2*both > len(theirs) && fingerprint(original).resembles(program, size, true)
	})
}
