package art

import (
	"bytes"
	"cmp"
	"debug/pe"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"

	"github.com/tc-hib/winres"
)

var errNone = errors.New("it holds no picture that can be shown")

var le = binary.LittleEndian

func decode(kind string, data []byte) (image.Image, error) {
	switch kind {
	case ".exe", ".ico":
		data = largestOfICO(data)
		if len(data) > 4 && le.Uint32(data) == dibHeader {
			return decodeDIB(data)
		}
	case ".icns":
		data = pngOfICNS(data)
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width < 1 || size.Height < 1 || size.Width > mostPixels/size.Height {
		return nil, errNone
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	return img, err
}

// iconOfProgram returns a Windows program's first icon, as an ICO file.
func iconOfProgram(path string) (ico []byte, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	defer func() {
		if recover() != nil { // neither parser promises to survive a crafted file
			ico, err = nil, errNone
		}
	}()
	program, err := pe.NewFile(f)
	if err != nil || slices.ContainsFunc(program.Sections, func(s *pe.Section) bool { return s.Name == ".rsrc" && max(s.Size, s.VirtualSize) > 4*largestFile }) {
		return nil, errNone
	}
	resources, err := winres.LoadFromEXE(f)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	resources.WalkType(winres.RT_GROUP_ICON, func(id winres.Identifier, language uint16, _ []byte) bool {
		icon, err := resources.GetIconTranslation(id, language)
		return err != nil || icon.SaveICO(&out) != nil
	})
	return out.Bytes(), nil
}

// largestOfICO returns the picture with the most pixels, and of those the most colours.
func largestOfICO(ico []byte) (best []byte) {
	const header, entry = 6, 16
	most := 0
	for i := 0; len(ico) >= header+entry*(i+1) && i < int(le.Uint16(ico[4:])); i++ {
		e := ico[header+entry*i:]
		size, start := int(le.Uint32(e[8:])), int(le.Uint32(e[12:]))
		if worth := cmp.Or(int(e[0]), 256)<<8 + int(e[6]); worth > most && start+size <= len(ico) {
			best, most = ico[start:start+size], worth
		}
	}
	return best
}

const dibHeader = 40

// decodeDIB reads an icon's own kind of bitmap: rows from the bottom up, and then a mask of what is clear.
func decodeDIB(dib []byte) (image.Image, error) {
	if len(dib) < dibHeader {
		return nil, errNone
	}
	n, bits, colours := int(le.Uint32(dib[4:])), int(le.Uint16(dib[14:])), 0
	if bits <= 8 {
		colours = cmp.Or(int(le.Uint32(dib[32:])), 1<<bits)
	}
	row := func(bits int) int { return (n*bits + 31) / 32 * 4 }
	pixels := dibHeader + 4*colours
	mask := pixels + n*row(bits)
	if n < 1 || n > 256 || !slices.Contains([]int{4, 8, 24, 32}, bits) || len(dib) < mask || bits < 32 && len(dib) < mask+n*row(1) {
		return nil, errNone
	}
	img := image.NewNRGBA(image.Rect(0, 0, n, n))
	for y := range n {
		for x := range n {
			bgra := dib[pixels+y*row(bits)+x*bits/8:]
			if bits <= 8 {
				index := int(bgra[0]) >> (8 - bits - x*bits%8) & (1<<bits - 1)
				bgra = dib[dibHeader+4*min(index, colours-1):]
			}
			c := color.NRGBA{R: bgra[2], G: bgra[1], B: bgra[0], A: 255}
			if bits == 32 {
				c.A = bgra[3]
			} else if dib[mask+y*row(1)+x/8]&(0x80>>(x%8)) != 0 {
				c.A = 0
			}
			img.SetNRGBA(x, n-1-y, c)
		}
	}
	return img, nil
}

// pngOfICNS returns the first PNG in a macOS icon that is at least 128 pixels wide.
func pngOfICNS(icns []byte) []byte {
	const header = 8
	for rest := icns[min(header, len(icns)):]; len(rest) >= header; {
		size := int(binary.BigEndian.Uint32(rest[4:]))
		if size < header || size > len(rest) {
			break
		}
		if c, err := png.DecodeConfig(bytes.NewReader(rest[header:size])); err == nil && c.Width >= 128 {
			return rest[header:size]
		}
		rest = rest[size:]
	}
	return nil
}
