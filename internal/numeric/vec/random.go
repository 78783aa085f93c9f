package vec

//go:generate go run ./gen

import (
	"math/bits"

	"github.com/meander/meander/internal/numeric/rng"
)

// Random is four SFC64 generators (Doty-Humphrey, PractRand) side by side. Each
// step gives eight 32-bit numbers: the low and the high half of each generator's
// output in turn.
type Random struct{ a, b, c, counter [4]uint64 }

var (
	fill = fillGo
	draw = drawGo
	step = stepGo
)

// Seed starts the generators from a stream.
func (r *Random) Seed(s rng.Stream) {
	for lane := range r.a {
		r.a[lane], r.b[lane], r.c[lane], r.counter[lane] = s.Uint64(), s.Uint64(), s.Uint64(), 1
	}
}

// Fill fills dst with random bits. It writes on to [Pad] of dst's length, for
// which dst must have the capacity.
func (r *Random) Fill(dst []uint32) { fill(r, dst[:Pad(len(dst))]) }

func fillGo(r *Random, dst []uint32) {
	for lane := range r.a {
		a, b, c, counter := r.a[lane], r.b[lane], r.c[lane], r.counter[lane]
		for i := 2 * lane; i < len(dst); i += width {
			out := a + b + counter
			a, b, c, counter = b^b>>11, c+c<<3, bits.RotateLeft64(c, 24)+out, counter+1
			dst[i], dst[i+1] = uint32(out), uint32(out>>32)
		}
		r.a[lane], r.b[lane], r.c[lane], r.counter[lane] = a, b, c, counter
	}
}

// Draw is [Random.Fill] with numbers from first up to first+n. The chance of
// each is within 2^−32 of 1/n.
func (r *Random) Draw(dst []uint32, first, n uint32) { draw(r, dst[:Pad(len(dst))], first, n) }

func drawGo(r *Random, dst []uint32, first, n uint32) {
	fillGo(r, dst)
	for i, random := range dst {
		dst[i] = first + below(n, random)
	}
}

// Step replaces each position in via by the node that edge has there, and sets
// next to the position of a uniform edge of that node. start is that of a
// sparse.CSR. Both via and next must have the capacity for [Pad] of via's length.
func (r *Random) Step(via, next, edge, start []uint32) {
	padded := via[:Pad(len(via))]
	clear(padded[len(via):])
	step(r, next[:len(padded)], padded, edge, start)
}

func stepGo(r *Random, dst, via, edge, start []uint32) {
	fillGo(r, dst)
	gatherGo(via, edge, via)
	for i, node := range via {
		dst[i] = start[node] + below(start[node+1]-start[node], dst[i])
	}
}

func below(n, random uint32) uint32 { return uint32(uint64(n) * uint64(random) >> 32) }
