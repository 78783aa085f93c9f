package vec

//go:generate go run ./gen

import "math"

var lowest = float32(math.Inf(-1))

var (
	scaleReached = scaleReachedGo
	foldMax      = foldMaxGo
	atLeast      = atLeastGo
	outrank      = outrankGo
)

// ScaleReached sets each of dst to x·by, or to −Inf where x is 0, which stands
// for an item that was not reached. dst may be x or by.
func ScaleReached(dst, x, by []float32) {
	n := whole(len(x))
	scaleReached(dst[:n], x[:n], by[:n])
	scaleReachedGo(dst[n:], x[n:], by[n:])
}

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
// positive multiple of 32, and at most that of x.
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
	n := whole(len(x))
	found := atLeast(room[:n], x[:n], bar, 0)
	return room[:found+atLeastGo(room[found:], x[n:], bar, uint32(n))]
}

func atLeastGo(dst []uint32, x []float32, bar float32, first uint32) (found int) {
	for i, value := range x {
		if value >= bar {
			dst[found] = first + uint32(i)
			found++
		}
	}
	return found
}

// Outrank counts, over all pairs of a value of x and one of bars, 2 where the
// value is greater and 1 where they are equal.
func Outrank(x, bars []float32) int {
	n := whole(len(x))
	return outrank(x[:n], bars) + outrankGo(x[n:], bars)
}

func outrankGo(x, bars []float32) (count int) {
	for _, bar := range bars {
		for _, value := range x {
			count += one(value > bar) + one(value >= bar)
		}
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
