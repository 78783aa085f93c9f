// Package sparse adds up rows of a sparse matrix, and multiplies vectors by it.
package sparse

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// Sum is a vector to which numbers are added. Its work grows with what
// is added, not with its length. It belongs to one thread.
type Sum struct {
	value []float32
	// scan is set where looking through all of value costs less than noting, in
	// reach, the place of each addition. Repeats are dropped only by Take, as
	// testing for them on the way is a branch that cannot be predicted.
	scan   bool
	reach  []uint32
	taken  []float32
	queued queue
}

// NewSum returns a vector of n zeros.
func NewSum(n int) *Sum { return &Sum{value: make([]float32, n, strips(n)), reach: []uint32{}} }

// Begin starts a sum of about that many additions. The guess decides the order
// of what [Sum.Take] returns, and nothing else.
func (s *Sum) Begin(additions int) {
	s.scan, s.reach = 32*additions >= len(s.value), s.reach[:0]
}

// Add adds x at each of the places.
func (s *Sum) Add(places []uint32, x float32) {
	s.note(places)
	vec.AddAt(s.value, places, x)
}

// AddEach adds each of x at its place.
func (s *Sum) AddEach(places []uint32, x []float32) {
	s.note(places)
	vec.AddEachAt(s.value, places, x)
}

// AddEachScaled adds each of x, times factor, at its place.
func (s *Sum) AddEachScaled(places []uint32, x []float32, factor float32) {
	s.note(places)
	s.queued.runs = append(s.queued.runs, vec.Run{Places: places, Values: x[:len(places)], Factor: factor})
	vec.AddRuns(s.value, s.queued.runs)
	s.queued.runs = s.queued.runs[:0]
}

// AddScaled adds x·factor at every place.
func (s *Sum) AddScaled(x []float32, factor float32) {
	s.scan = true
	vec.AddScaled(s.value, x, factor)
}

func (s *Sum) note(places []uint32) {
	if !s.scan {
		s.reach = append(s.reach, places...)
	}
}

// At sets each of dst to the sum so far at its place.
func (s *Sum) At(dst []float32, places []uint32) { vec.Gather(dst, s.value, places) }

// Take returns the places that are not zero, never as nil, and their sums, and
// clears the vector. Both are the caller's until the next Begin.
func (s *Sum) Take() (places []uint32, sums []float32) {
	if s.scan {
		s.reach, s.taken = vec.Drain(array.Resize(s.reach, len(s.value)), array.Resize(s.taken, len(s.value)), s.value)
		return s.reach, s.taken
	}
	s.queued.runs = append(s.queued.runs, vec.Run{Places: s.reach})
	return s.drainRuns(len(s.reach))
}

// drainRuns takes the sums at the places of the queued runs, which are that many.
func (s *Sum) drainRuns(additions int) (places []uint32, sums []float32) {
	s.reach, s.taken = vec.DrainRuns(array.Resize(s.reach, additions), array.Resize(s.taken, additions), s.value, s.queued.runs)
	s.queued.reset()
	return s.reach, s.taken
}

// Clear drops the sum.
func (s *Sum) Clear() {
	if s.scan {
		clear(s.value)
		return
	}
	for _, at := range s.reach {
		s.value[at] = 0
	}
}

// Values returns the whole vector. The caller may set any of it to 0.
func (s *Sum) Values() []float32 { return s.value }
