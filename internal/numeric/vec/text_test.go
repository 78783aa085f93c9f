package vec

import "testing"

// text is mostly digits, with many zeros, and has the bytes on either side of them.
func (m maker) text(n int) []byte {
	text := make([]byte, n)
	for i := range text {
		if text[i] = "001234567899"[m.IntN(12)]; m.IntN(25) == 0 {
			text[i] = "/:,\n\x00\xb0\xff"[m.IntN(7)]
		}
	}
	return text
}

func TestTextTwins(t *testing.T) {
	twins(t, "findBytes", &findBytes, func(f func([]uint16, []byte, byte, byte, uint16) int, m maker) any {
		dst := make([]uint16, 32*m.n)
		return dst[:f(dst, m.text(len(dst)), '0', byte(m.IntN(64)), 7)]
	})
	twins(t, "readWholes", &readWholes, func(f func([]int64, []byte, []Span), m maker) any {
		dst, spans := make([]int64, 4*m.n), make([]Span, 4*m.n)
		for i := range spans {
			from := m.Uint32N(500)
			spans[i] = Span{from, from + m.Uint32N([]uint32{3, 20, 300}[i%3])}
		}
		f(dst, m.text(820), spans)
		return dst
	})
}
