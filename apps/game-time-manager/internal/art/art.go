// Package art finds a game's own picture on disk, and makes it small enough for a card.
package art

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // some icons are
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/service"

	"golang.org/x/image/draw"
)

const (
	side = 96 // pixels
	// keptFor is how soon a launcher's newly fetched cover shows.
	keptFor = 30 * time.Minute
	// The files are a child's to change, and the guard must stay small whatever is in them.
	largestFile, largestSVG, mostPixels = 4 << 20, 48 << 10, 4 << 20
)

// A Gallery remembers the pictures that it has found. The zero value is ready.
type Gallery struct {
	mu    sync.Mutex
	since time.Time
	found map[string]string
}

// Of returns a game's picture as a data address, or "" if none of the accounts has one.
// It reads with their rights, so a link cannot make the service show a file of root's.
func (g *Gallery) Of(game games.Game, accounts []string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.since) > keptFor {
		g.since, g.found = time.Now(), map[string]string{}
	}
	key := fmt.Sprint(game.ID, game.Icon, game.Paths, game.Folders)
	picture, known := g.found[key]
	for _, account := range accounts {
		if !known && picture == "" {
			_ = service.As(account, func() error { picture = Find(game, games.PlacesOf(account)); return nil }) // one who is signed out has none
		}
	}
	g.found[key] = picture
	return picture
}

// Find returns the first of a game's pictures that can be read.
func Find(game games.Game, places games.Places) string {
	for _, file := range candidates(game, places) {
		if picture, err := read(file); err == nil {
			return picture
		}
	}
	return ""
}

func read(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", errNone
	}
	kind := strings.ToLower(filepath.Ext(path))
	var data []byte
	switch {
	case kind == ".exe":
		data, err = iconOfProgram(path)
	case info.Size() > largestFile || kind == ".svg" && info.Size() > largestSVG:
		return "", errNone
	default:
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return "", err
	} else if kind == ".svg" && bytes.Contains(data, []byte("<svg")) {
		return address("svg+xml", data), nil
	}
	img, err := decode(kind, data)
	if err != nil {
		return "", err
	}
	return thumbnail(img)
}

func address(format string, data []byte) string {
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// thumbnail takes the square in the middle of a cover.
func thumbnail(img image.Image) (string, error) {
	b := img.Bounds()
	n := min(b.Dx(), b.Dy())
	corner := b.Min.Add(image.Pt((b.Dx()-n)/2, (b.Dy()-n)/2))
	small := image.NewRGBA(image.Rect(0, 0, min(n, side), min(n, side)))
	draw.BiLinear.Scale(small, small.Rect, img, image.Rectangle{Min: corner, Max: corner.Add(image.Pt(n, n))}, draw.Src, nil)
	var out bytes.Buffer
	if small.Opaque() {
		err := jpeg.Encode(&out, small, &jpeg.Options{Quality: 85})
		return address("jpeg", out.Bytes()), err
	}
	err := png.Encode(&out, small)
	return address("png", out.Bytes()), err
}
