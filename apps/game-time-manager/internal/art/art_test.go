package art

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tc-hib/winres"

	"agentforge/apps/game-time-manager/internal/games"
)

var red = color.NRGBA{R: 200, A: 255}

func filled(width, height int) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.NewUniform(red), image.Point{}, draw.Src)
	return img
}

func write(t *testing.T, path string, encode func(io.Writer) error) string {
	t.Helper()
	var data bytes.Buffer
	if err := cmp.Or(encode(&data), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func raw(data []byte) func(io.Writer) error {
	return func(w io.Writer) error { _, err := w.Write(data); return err }
}

// oldIcon is an ICO file of one 8-bit bitmap, 8 pixels wide.
func oldIcon() []byte {
	dib := make([]byte, dibHeader+4+8*8+8*4)
	dib[0], dib[4], dib[8], dib[14], dib[32], dib[dibHeader+2] = dibHeader, 8, 16, 8, 1, red.R
	return append([]byte{0, 0, 1, 0, 1, 0, 8, 8, 0, 0, 1, 0, 8, 0, byte(len(dib)), 0, 0, 0, 22, 0, 0, 0}, dib...)
}

// program builds a real Windows program, and gives it an icon.
func program(t *testing.T) func(io.Writer) error {
	bare := filepath.Join(t.TempDir(), "bare.exe")
	if runtime.GOOS == "windows" {
		bare = os.Args[0]
	} else {
		build := exec.Command("go", "build", "-o", bare, write(t, bare+".go", raw([]byte("package main; func main() {}"))))
		build.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatal(string(out))
		}
	}
	return func(w io.Writer) error {
		var resources winres.ResourceSet
		icon, iconErr := winres.NewIconFromResizedImage(filled(256, 256), nil)
		data, err := os.ReadFile(bare)
		return cmp.Or(err, iconErr, resources.SetIcon(winres.ID(1), icon), resources.WriteToEXE(w, bytes.NewReader(data)))
	}
}

func TestAGamesPictureIsFoundWhereItsLauncherKeepsIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [folder]")
	at := func(name string) string { return filepath.Join(dir, name) }
	asPNG := func(w io.Writer) error { return png.Encode(w, filled(128, 128)) }
	cover := func(w io.Writer) error { return jpeg.Encode(w, filled(600, 900), nil) }
	write(t, at("steam/appcache/librarycache/10_library_600x900.jpg"), cover)
	write(t, at("steam/appcache/librarycache/20/ab12/library_capsule.jpg"), cover)
	write(t, at("share/icons/hicolor/48x48/apps/org.kart.png"), asPNG)
	write(t, at("gog/support/icon.png"), asPNG)
	write(t, at("old/game.ico"), raw(oldIcon()))
	write(t, at("Kart.app/Contents/Resources/Kart.icns"), func(w io.Writer) error {
		var icon bytes.Buffer
		err := asPNG(&icon)
		return cmp.Or(err, raw(append(binary.BigEndian.AppendUint32([]byte("icns\x00\x00\x00\x00ic07"), uint32(8+icon.Len())), icon.Bytes()...))(w))
	})
	for name, game := range map[string]games.Game{
		"Steam's flat cache": {SteamID: "10"},
		"Steam's folders":    {SteamID: "20"},
		"a menu entry":       {Icon: "org.kart"},
		"beside a script":    {Paths: []string{write(t, at("gog/start.sh"), raw([]byte("#!/bin/sh")))}},
		"an old icon":        {Folders: []string{at("old")}},
		"a bundle":           {Icon: at("Kart.app")},
		"a Windows program":  {Paths: []string{write(t, at("win/Kart.exe"), program(t))}},
	} {
		_, encoded, _ := strings.Cut(Find(game, games.Places{Steam: []string{at("steam")}, Entries: []string{at("share/applications")}}), ",")
		img, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if r, g, _, _ := img.At(4, 4).RGBA(); r>>8 < 190 || g>>8 > 10 || img.Bounds().Dx() > side || img.Bounds().Dx() != img.Bounds().Dy() {
			t.Errorf("%s: it is %v, and %v", name, img.Bounds(), img.At(4, 4))
		}
	}
}

func TestADamagedIconIsNoPicture(t *testing.T) {
	whole := oldIcon()
	for i := range whole {
		spoilt := slices.Clone(whole)
		spoilt[i] = 0xff
		_, _ = decode(".ico", spoilt) // it may still be one, but must not panic
		if _, err := decode(".ico", whole[:i]); err == nil {
			t.Errorf("%d bytes of it were a picture", i)
		}
	}
	if got := Find(games.Game{Paths: []string{write(t, filepath.Join(t.TempDir(), "x.exe"), raw([]byte("MZ")))}}, games.Places{}); got != "" {
		t.Error(got)
	}
}
