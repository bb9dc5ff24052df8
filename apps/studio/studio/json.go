package studio

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// readJSON leaves into as it is if there is no such file.
func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// digest is the same for two values only if they would be stored alike.
func digest(v any) string {
	data, _ := json.Marshal(v) // it is given only texts and their containers
	return fmt.Sprintf("%.12x", sha256.Sum256(data))
}
