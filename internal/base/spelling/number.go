// Package spelling reads numbers and times as people and programs write them,
// and refuses what has two readings. The common forms allocate nothing.
//
// An error completes a sentence whose subject is the text: "is not a number".
package spelling

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	errNumber    = errors.New("is not a number")
	errThousands = errors.New("could have a decimal comma or a thousands separator")

	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

	// grouped matches a whole number with two or more thousands separators.
	grouped = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?[1-9]\d{0,2}((,\d{3}){2,}|(\.\d{3}){2,}|(['’ \x{a0}\x{202f}]\d{3}){2,})$`)
	})
)

// Digits reads a text of 1 to 16 decimal digits and nothing else. It is fastest
// where text has spare capacity, of which it may look at seven bytes.
func Digits(text []byte) (uint64, bool) {
	n := len(text)
	switch {
	case n == 0 || n > 16:
		return 0, false
	case n > 8:
		high, okHigh := EightDigits(binary.LittleEndian.Uint64(text), n-8)
		low, okLow := EightDigits(binary.LittleEndian.Uint64(text[n-8:]), 8)
		return high*1e8 + low, okHigh && okLow
	case cap(text) < 8:
		var padded [8]byte
		copy(padded[:], text)
		return EightDigits(binary.LittleEndian.Uint64(padded[:]), n)
	}
	return EightDigits(binary.LittleEndian.Uint64(text[:8]), n)
}

// EightDigits is [Digits] for the first n bytes of a little-endian word, 1 to 8 of
// them. It joins digits into pairs, pairs into fours, and fours into one number.
func EightDigits(word uint64, n int) (uint64, bool) {
	word = (word ^ 0x3030303030303030) << ((64 - 8*uint(n)) & 63)
	ok := (word|(word+0x7676767676767676))&0x8080808080808080 == 0
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, ok
}

// Number reads a finite number. A comma is a decimal comma, except that one
// such as 1,234 is refused unless decimalComma says that the file has those.
func Number(text []byte, decimalComma bool) (float64, error) {
	// Up to 15 digits and a power of ten are exact, so their quotient is rounded correctly.
	var digits uint64
	point := -1
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + uint64(c-'0')
		case point < 0 && i > 0 && (c == '.' || c == ',' && decimalComma):
			point = i
		default:
			return rareNumber(text, decimalComma)
		}
	}
	switch {
	case len(text) == 0 || len(text) > 15:
		return rareNumber(text, decimalComma)
	case point < 0:
		return float64(int64(digits)), nil
	}
	return float64(int64(digits)) / powersOfTen[len(text)-1-point], nil
}

// IsNumber reports whether text is a number in any spelling.
func IsNumber(text string) bool {
	_, err := Number([]byte(text), true)
	return err == nil
}

func rareNumber(text []byte, decimalComma bool) (float64, error) {
	text = bytes.TrimSpace(text)
	whole, fraction, _ := bytes.Cut(bytes.TrimLeft(text, "+-"), []byte(","))
	if _, ok := Digits(whole); ok && !decimalComma && len(whole) <= 3 && whole[0] != '0' && len(fraction) == 3 {
		return 0, errThousands
	}
	if value, ok := finite(strings.Replace(string(text), ",", ".", 1)); ok {
		return value, nil
	}
	if !grouped().Match(text) {
		return 0, errNumber
	}
	value, _ := finite(string(slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return c != '-' && c-'0' > 9 })))
	return value, nil
}

func finite(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) && !strings.Contains(text, "_")
}
