package vec

//go:generate go run ./gen

import "github.com/meander/meander/internal/base/spelling"

var (
	findBytes  = findBytesGo
	readWholes = readWholesGo
)

// FindBytes returns the positions at which text has a or b, in room, which must be
// as long as text. That is at most 2^16 bytes.
func FindBytes(room []uint16, text []byte, a, b byte) []uint16 {
	n := len(text) &^ 31
	found := findBytes(room[:n], text[:n], a, b, 0)
	return room[:found+findBytesGo(room[found:], text[n:], a, b, uint16(n))]
}

func findBytesGo(dst []uint16, text []byte, a, b byte, first uint16) (found int) {
	for i, c := range text {
		dst[found] = first + uint16(i)
		found += one(c == a) | one(c == b)
	}
	return found
}

// Span is a range of a text's bytes.
type Span struct{ From, To uint32 }

// Of returns the bytes.
func (s Span) Of(text []byte) []byte { return text[s.From:s.To] }

// ReadWholes sets dst to the whole number that each span of text spells in up to 16
// digits, without a leading zero, or else to −1. text has 16 bytes of spare capacity.
func ReadWholes(dst []int64, text []byte, spans []Span) {
	n := len(spans) &^ 3
	readWholes(dst[:n], text[:len(text)+16], spans[:n])
	readWholesGo(dst[n:], text, spans[n:])
}

func readWholesGo(dst []int64, text []byte, spans []Span) {
	for i, span := range spans {
		digits := span.Of(text)
		whole, ok := spelling.Digits(digits)
		if dst[i] = int64(whole); !ok || len(digits) > 1 && digits[0] == '0' {
			dst[i] = -1
		}
	}
}
