package segment

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/sparse"
)

// maxPairs bounds the pool at 2 GB: ten picks each for five million users.
const maxPairs = 250_000_000

// pool is the distance of every pair of every user's picks.
type pool struct {
	start     []int // of each user's, and the end of the last
	distances []float64
}

func (p *pool) of(user uint32) []float64 { return p.distances[p.start[user]:p.start[user+1]] }

// pool measures each distinct pair of items once. The pair belongs to the item
// with the longer vector, which is spread out so that only the shorter is read.
func (e *evidence) pool(ctx context.Context) (*pool, error) {
	p := &pool{start: make([]int, 1, e.picks.Len()+1)}
	for user := range uint32(e.picks.Len()) {
		n := e.picks.Degree(user)
		p.start = append(p.start, p.start[user]+n*(n-1)/2)
	}
	pairs := p.start[e.picks.Len()]
	if pairs > maxPairs {
		return nil, fault.Inputf("first: %s makes %d pairs of picks, and the limit is %d; lower first", e.values[first.Name], pairs, maxPairs)
	}
	p.distances = make([]float64, pairs)

	space := newSpace(e.items, e.values[distance.Name])
	pickers, _ := e.picks.Transpose(space.raw.Len(), nil)
	rulers := parallel.Scratch(e.threads, space.newRuler)
	return p, parallel.Ranges(ctx, e.threads, pickers.Len(), 16, func(thread, from, to int) error {
		for item := uint32(from); item < uint32(to); item++ {
			if pickers.Degree(item) > 0 {
				rulers(thread).measure(item, pickers.Row(item), e.picks, p)
			}
		}
		return nil
	})
}

// space is the vectors that a distance is taken over.
type space struct {
	vectors
	name   string
	square []float64 // each vector's squared length
}

func newSpace(items *vectors, name string) *space {
	s := &space{vectors: *items, name: name, square: make([]float64, items.raw.Len())}
	if name != euclidean {
		s.raw, s.value = items.tags, nil
	}
	for item := range s.square {
		for edge := s.raw.Start[item]; edge < s.raw.Start[item+1]; edge++ {
			x := float64(s.at(edge))
			s.square[item] += float64(x * x)
		}
	}
	return s
}

// ruler is one thread's way to measure from one item at a time.
type ruler struct {
	*space
	spread []float32 // that item's vector, dense
	// known[b] is the distance to b, where knownFrom[b] is 1 + that item.
	known     []float64
	knownFrom []uint32
}

func (s *space) newRuler() *ruler {
	return &ruler{s, make([]float32, s.width), make([]float64, len(s.square)), make([]uint32, len(s.square))}
}

// measure fills in the pairs that belong to item a, for the users who picked it.
func (r *ruler) measure(a uint32, users []uint32, picks sparse.CSR, p *pool) {
	for edge := r.raw.Start[a]; edge < r.raw.Start[a+1]; edge++ {
		r.spread[r.raw.Edge[edge]] = r.at(edge)
	}
	for _, user := range users {
		row, distances := picks.Row(user), p.of(user)
		i := slices.Index(row, a)
		for j, b := range row {
			if longer := r.raw.Degree(a) - r.raw.Degree(b); longer < 0 || longer == 0 && a <= b {
				continue
			}
			if r.knownFrom[b] != a+1 {
				r.known[b], r.knownFrom[b] = r.between(a, b), a+1
			}
			distances[max(i, j)*(max(i, j)-1)/2+min(i, j)] = r.known[b]
		}
	}
	for _, feature := range r.raw.Row(a) {
		r.spread[feature] = 0
	}
}

func (r *ruler) between(a, b uint32) float64 {
	dot := r.dot(b)
	switch r.name {
	case jaccard:
		return 1 - dot/(r.square[a]+r.square[b]-dot)
	case cosine:
		return 1 - dot/math.Sqrt(r.square[a]*r.square[b])
	}
	return math.Sqrt(max(0, r.square[a]+r.square[b]-dot-dot))
}

// dot adds in the order that square did, so that twins are exactly 0 apart.
func (r *ruler) dot(b uint32) (sum float64) {
	row := r.raw.Row(b)
	if r.value == nil {
		shared := 0
		for _, feature := range row {
			shared += int(r.spread[feature])
		}
		return float64(shared)
	}
	for n, x := range r.value[r.raw.Start[b]:][:len(row)] {
		sum += float64(float64(x) * float64(r.spread[row[n]]))
	}
	return sum
}
