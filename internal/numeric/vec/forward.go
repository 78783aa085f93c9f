package vec

import "math"

var (
	carry = carryGo
	skip  = skipGo
)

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

// Skip moves each of places on by at least 1, with a chance that halves for
// every halfLife further. Each is an edge of its row of a sparse.CSR. One that
// leaves its row becomes one of the [LaneCount] places after the last edge.
// Both places and rows must have the capacity for [Pad] of their length.
func (r *Random) Skip(places, rows, start []uint32, halfLife float32) {
	padded := rows[:Pad(len(places))]
	clear(padded[len(places):])
	skip(r, places[:len(padded)], padded, start, start[len(start)-1], halfLife)
}

func skipGo(r *Random, places, rows, start []uint32, edges uint32, halfLife float32) {
	var random [LaneCount]uint32
	for from := 0; from < len(places); from += LaneCount {
		some := random[:min(LaneCount, len(places)-from)]
		fillGo(r, some)
		for lane, bits := range some {
			place := places[from+lane] + 1 + uint32(halfLife*halvings(bits))
			if place >= start[rows[from+lane]+1] {
				place = edges + uint32(lane)
			}
			places[from+lane] = place
		}
	}
}

// halvings returns −log2 of the fraction that random bits stand for, to within 10^−7 of it.
func halvings(random uint32) float32 {
	const rootHalf = 0x3f3504f3 // the bits of √½
	bits := math.Float32bits(float32(int32(random>>1 | 1)))
	exponent := (bits - rootHalf) >> 23
	rest := math.Float32frombits(bits - exponent<<23)
	// The series of 2·atanh(s), which is ln(rest).
	s := (rest - 1) / (rest + 1)
	square, sum := s*s, float32(2*math.Log2E/7)
	for _, term := range [...]float32{2 * math.Log2E / 5, 2 * math.Log2E / 3, 2 * math.Log2E} {
		sum = float32(sum*square) + term
	}
	return float32(31-exponent) - float32(sum*s)
}
