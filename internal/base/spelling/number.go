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
)

var (
	errNumber = errors.New("is not a number")
	// thousands matches what begins like 1,234, and grouped a whole number with two or more such separators.
	thousands = regexp.MustCompile(`^\s*[+-]?[1-9]\d{0,2},`)
	grouped   = regexp.MustCompile(`^-?[1-9]\d{0,2}((,\d{3}){2,}|(\.\d{3}){2,}|(['’ \x{a0}\x{202f}]\d{3}){2,})$`)
)

// Digits reads a text of 1 to 16 decimal digits and nothing else. It is fastest
// where text has spare capacity, of which it may look at seven bytes.
func Digits(text []byte) (uint64, bool) {
	n := len(text)
	switch {
	case n == 0 || n > 16:
		return 0, false
	case n > 8:
		high, okHigh := eightDigits(binary.LittleEndian.Uint64(text), n-8)
		low, okLow := eightDigits(binary.LittleEndian.Uint64(text[n-8:]), 8)
		return high*1e8 + low, okHigh && okLow
	}
	return eightDigits(binary.LittleEndian.Uint64(slices.Grow(text, 8-n)[:8]), n)
}

// eightDigits is [Digits] for the first n bytes of a little-endian word, 1 to 8 of
// them. It joins digits into pairs, pairs into fours, and fours into one number.
func eightDigits(word uint64, n int) (uint64, bool) {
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
	if whole, digits, rest := leadingNumber(text, false); digits > 0 && len(text) <= 15 && (len(rest) == 0 || rest[0] == '.' || rest[0] == ',' && decimalComma) {
		if fraction, decimals, rest := leadingNumber(rest[min(1, len(rest)):], false); len(rest) == 0 {
			return (float64(whole)*math.Pow10(decimals) + float64(fraction)) / math.Pow10(decimals), nil
		}
	}
	plain := string(bytes.TrimSpace(text))
	if whole, fraction, comma := strings.Cut(plain, ","); comma {
		if !decimalComma && len(fraction) == 3 && thousands.Match(text) {
			return 0, errors.New("could have a decimal comma or a thousands separator")
		}
		plain = whole + "." + fraction
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil && grouped.Match(bytes.TrimSpace(text)) {
		value, err = strconv.ParseFloat(string(slices.DeleteFunc([]byte(plain), func(c byte) bool { return c != '-' && c-'0' > 9 })), 64)
	}
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.Contains(plain, "_") {
		return 0, errNumber
	}
	return value, nil
}

// IsNumber reports whether text is a number in any spelling.
func IsNumber(text string) bool {
	_, err := Number([]byte(text), true)
	return err == nil
}
