package vec

//go:generate go run ./gen

import "math"

var carry = carryGo

// faded is where a carry stops fading, so that it never becomes 0 or subnormal.
const faded = 0x1p-96

// Fade returns a carry, which is not negative, one place further on.
func Fade(carry, decay float32) float32 {
	// Numbers that are not negative order as their bits do.
	floor := min(math.Float32bits(carry), math.Float32bits(faded))
	return math.Float32frombits(max(math.Float32bits(carry*decay), floor))
}

// Carry goes along each row of a sparse.CSR with a carry that starts at 0. At
// each edge it adds the carry times the row's weight to dst, lets the carry
// [Fade], and adds src to it.
func Carry(dst, src, weights []Lanes, start, edge []uint32, decay float32) {
	carry(dst, src[:len(dst)], weights, start[:len(weights)+1], edge[:start[len(weights)]], decay)
}

func carryGo(dst, src, weights []Lanes, start, edge []uint32, decay float32) {
	for row := range weights {
		var carried Lanes
		for _, index := range edge[start[row]:start[row+1]] {
			for lane, c := range &carried {
				dst[index][lane] += float32(c * weights[row][lane])
				carried[lane] = Fade(c, decay) + src[index][lane]
			}
		}
	}
}
