package vec

//go:generate go run ./gen

import (
	"math"
	"slices"
)

var (
	sortWords  = slices.Sort[[]uint32]
	sortKeys   = slices.Sort[[]uint64]
	sortFloats = slices.Sort[[]float32]
)

// sortBlock is how many numbers the twins sort within registers.
const sortBlock = 32

// MaxKey is the greatest number that [SortKeys] takes. It has the bits of +Inf: up to
// there, numbers order as the floats with their bits do, which are quicker to compare.
const MaxKey = 0x7FF << 52

// PadSort rounds n up to the capacity that sorting n numbers needs.
func PadSort(n int) int { return (n + sortBlock - 1) &^ (sortBlock - 1) }

// SortWords sorts x in ascending order. It writes on to [PadSort] of x's length,
// for which x must have the capacity.
func SortWords(x []uint32) { sortWords(padWith(x, math.MaxUint32)) }

// SortKeys is [SortWords] for numbers up to [MaxKey].
func SortKeys(x []uint64) { sortKeys(padWith(x, MaxKey)) }

// SortFloats is [SortWords] for floats, of which none is NaN. It may change the sign of a zero.
func SortFloats(x []float32) { sortFloats(padWith(x, -lowest)) }

func padWith[T any](x []T, last T) []T {
	padded := x[:PadSort(len(x))]
	for i := len(x); i < len(padded); i++ {
		padded[i] = last
	}
	return padded
}
