package walk

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// guideBits of a random number index a table that finds its item, or one just before.
const guideBits = 10

// firstStep draws how many of a user's walks start with each of their items.
type firstStep struct {
	counts  []uint32
	chances []float64
	// With recency, item n takes the random numbers from ends[n−1] up to ends[n].
	ends  []uint64
	guide [1 << guideBits]uint32
}

// draw returns a count for each of p.firstItems. room is scratch space.
func (f *firstStep) draw(p *pass, random *vec.Random, user uint32, walks int, room []uint32) []uint32 {
	f.counts = array.Resize(f.counts, p.Users.Degree(user))
	counts := f.counts
	clear(counts)
	if p.recency != nil {
		f.weigh(p)
	}
	for ; walks > 0; walks -= len(room) {
		drawn := room[:min(walks, len(room))]
		if p.recency == nil {
			random.Draw(drawn, 0, uint32(len(counts)))
		} else {
			random.Fill(drawn)
			f.invert(drawn)
		}
		vec.CountAt(counts, drawn)
	}
	return counts
}

func (f *firstStep) weigh(p *pass) {
	f.chances, f.ends = array.Resize(f.chances, len(f.counts)), array.Resize(f.ends, len(f.counts))
	p.firstChances(f.chances)
	soFar := 0.0
	for n, chance := range f.chances {
		soFar += chance
		f.ends[n] = uint64(soFar * (1 << 32))
	}
	f.ends[len(f.ends)-1] = 1 << 32
	n := uint32(0)
	for top := range f.guide {
		for f.ends[n] <= uint64(top)<<(32-guideBits) {
			n++
		}
		f.guide[top] = n
	}
}

// invert turns random bits into positions among the user's items.
func (f *firstStep) invert(drawn []uint32) {
	for i, bits := range drawn {
		n := f.guide[bits>>(32-guideBits)]
		for f.ends[n] <= uint64(bits) {
			n++
		}
		drawn[i] = n
	}
}
