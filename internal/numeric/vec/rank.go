package vec

//go:generate go run ./gen

import "math"

var lowest = float32(math.Inf(-1))

var (
	scaleReached = scaleReachedGo
	foldMax      = foldMaxGo
	atLeast      = atLeastGo
	keep         = keepGo
	outrank      = outrankGo
)

// ScaleReached sets each of dst to x·by, or to −Inf where x is 0, which stands
// for an item that was not reached. dst may be x or by.
func ScaleReached(dst, x, by []float32) { scaleReached(dst[:len(x)], x, by[:len(x)]) }

func scaleReachedGo(dst, x, by []float32) {
	for i, value := range x {
		if value == 0 {
			dst[i] = lowest
		} else {
			dst[i] = value * by[i]
		}
	}
}

// FoldMax cuts x into pieces as long as dst, drops a shorter last one, and sets
// each of dst to the greatest at its place in a piece. The length of dst is a
// positive multiple of 64, and at most that of x.
func FoldMax(dst, x []float32) { foldMax(dst, x[:len(x)-len(x)%len(dst)]) }

func foldMaxGo(dst, x []float32) {
	for x = x[copy(dst, x):]; len(x) > 0; x = x[len(dst):] {
		for i, value := range x[:len(dst)] {
			if value > dst[i] {
				dst[i] = value
			}
		}
	}
}

// AtLeast returns the positions of the values of x that reach bar, ascending,
// in room, which must be as long as x.
func AtLeast(room []uint32, x []float32, bar float32) []uint32 {
	n := wholeLanes(len(x))
	found := atLeast(room[:n], x[:n], bar, 0)
	return room[:found+atLeastGo(room[found:], x[n:], bar, uint32(n))]
}

func atLeastGo(dst []uint32, x []float32, bar float32, first uint32) (found int) {
	for i, value := range x {
		dst[found] = first + uint32(i)
		found += one(value >= bar)
	}
	return found
}

// Keep returns the values of x that reach bar, in room, which must be as long as
// x and may be x.
func Keep(room, x []float32, bar float32) []float32 {
	n := wholeLanes(len(x))
	found := keep(room[:n], x[:n], bar)
	return room[:found+keepGo(room[found:], x[n:], bar)]
}

func keepGo(dst, x []float32, bar float32) (found int) {
	for _, value := range x {
		dst[found] = value
		found += one(value >= bar)
	}
	return found
}

// MaxBars is the most bars that [Bars.Outrank] takes.
const MaxBars = 15

// Bars is room for a binary search tree with its root at 1, and the children of n at
// 2n and 2n+1. It is long enough for a vector to be read from any level.
type Bars [2 * (MaxBars + 1)]float32

// Outrank counts, over all pairs of a value of x and one of bars, 2 where the
// value is greater and 1 where they are equal. bars are finite, and ascend. It
// writes on to [PadLanes] of x's length, for which x must have the capacity.
func (tree *Bars) Outrank(x, bars []float32) int {
	for n, node := range [MaxBars]int{8, 4, 9, 2, 10, 5, 11, 1, 12, 6, 13, 3, 14, 7, 15} {
		tree[node] = -lowest
		if n < len(bars) {
			tree[node] = bars[n]
		}
	}
	padded := x[:PadLanes(len(x))]
	for i := len(x); i < len(padded); i++ {
		padded[i] = lowest
	}
	return outrank(padded, tree)
}

func outrankGo(x []float32, tree *Bars) (count int) {
	for _, value := range x {
		above, reaches := 1, 1
		for range 4 {
			above, reaches = 2*above+one(value > tree[above]), 2*reaches+one(value >= tree[reaches])
		}
		count += above + reaches - 2*(MaxBars+1)
	}
	return count
}

// one compiles to an instruction that does not branch.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
