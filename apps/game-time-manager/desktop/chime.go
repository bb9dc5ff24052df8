package desktop

import (
	"encoding/binary"
	"math"
)

const sampleRate = 22050

// chime returns a WAV file of bell notes, given in hertz, struck one after another.
func chime(notes []float64) []byte {
	const step, ring = sampleRate / 5, sampleRate
	mix := make([]float64, step*(len(notes)-1)+ring)
	for n, hertz := range notes {
		for i := range ring {
			t := float64(i) / sampleRate
			tone := math.Sin(2*math.Pi*hertz*t) + 0.3*math.Sin(4*math.Pi*hertz*t)
			// The short attack and the fade to nothing keep the speaker from clicking.
			mix[n*step+i] += tone * min(1, t/0.005) * math.Exp(-5*t) * (1 - t)
		}
	}
	samples := make([]int16, len(mix))
	for i, v := range mix {
		samples[i] = int16(math.Tanh(0.7*v) * math.MaxInt16)
	}
	size := uint32(2 * len(samples))
	var wav []byte
	for _, field := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16),
		uint16(1), uint16(1), uint32(sampleRate), uint32(2 * sampleRate), uint16(2), uint16(16), // 16-bit mono PCM
		[]byte("data"), size, samples,
	} {
		wav, _ = binary.Append(wav, binary.LittleEndian, field) // every field has a fixed size
	}
	return wav
}
