package vec

//go:generate go run ./gen

import (
	"math"
	"math/bits"

	"github.com/meander/meander/internal/numeric/rng"
)

// Random is eight SFC64 generators (Doty-Humphrey, PractRand) side by side. Each
// step gives [LaneCount] 32-bit numbers: the low and the high half of each
// generator's output in turn.
//
// So its methods read and write their slices on to [PadLanes] of dst's length,
// for which each must have the capacity.
type Random struct{ a, b, c, counter [LaneCount / 2]uint64 }

var (
	fill = fillGo
	draw = drawGo
	step = stepGo
	skip = skipGo
)

func padded(s []uint32) []uint32 { return s[:PadLanes(len(s))] }

// Seed starts the generators from a stream.
func (r *Random) Seed(s rng.Stream) {
	for lane := range r.a {
		r.a[lane], r.b[lane], r.c[lane], r.counter[lane] = s.Uint64(), s.Uint64(), s.Uint64(), 1
	}
}

// Fill fills dst with random bits.
func (r *Random) Fill(dst []uint32) { fill(r, padded(dst)) }

func fillGo(r *Random, dst []uint32) {
	for lane := range r.a {
		a, b, c, counter := r.a[lane], r.b[lane], r.c[lane], r.counter[lane]
		for i := 2 * lane; i < len(dst); i += LaneCount {
			out := a + b + counter
			a, b, c, counter = b^b>>11, c+c<<3, bits.RotateLeft64(c, 24)+out, counter+1
			dst[i], dst[i+1] = uint32(out), uint32(out>>32)
		}
		r.a[lane], r.b[lane], r.c[lane], r.counter[lane] = a, b, c, counter
	}
}

// Draw fills dst with numbers below n. The chance of each is within 2^−32 of 1/n.
func (r *Random) Draw(dst []uint32, n uint32) { draw(r, padded(dst), n) }

func drawGo(r *Random, dst []uint32, n uint32) {
	fillGo(r, dst)
	for i, random := range dst {
		dst[i] = below(n, random)
	}
}

func below(n, random uint32) uint32 { return uint32(uint64(n) * uint64(random) >> 32) }

// Step sets dst to the position of a uniform edge of each of rows. start is that
// of a sparse.CSR. What pads rows must be rows too.
func (r *Random) Step(dst, rows, start []uint32) {
	step(r, padded(dst), padded(rows[:len(dst)]), start)
}

func stepGo(r *Random, dst, rows, start []uint32) {
	fillGo(r, dst)
	for i, row := range rows {
		dst[i] = start[row] + below(start[row+1]-start[row], dst[i])
	}
}

// Skip moves each of places on by at least 1, with a chance that halves for every
// halfLife further. One that reaches its end becomes one of the [LaneCount]
// numbers from lost on.
func (r *Random) Skip(places, ends []uint32, lost uint32, halfLife float32) {
	skip(r, padded(places), padded(ends[:len(places)]), lost, halfLife)
}

func skipGo(r *Random, dst, ends []uint32, lost uint32, halfLife float32) {
	var random [LaneCount]uint32
	for i := range dst {
		if i%LaneCount == 0 {
			fillGo(r, random[:])
		}
		dst[i] += 1 + uint32(halfLife*halvings(random[i%LaneCount]))
		if dst[i] >= ends[i] {
			dst[i] = lost + uint32(i%LaneCount)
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
