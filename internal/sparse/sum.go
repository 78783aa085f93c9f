// Package sparse adds up rows of a sparse matrix.
package sparse

import (
	"math"

	"github.com/meander/meander/internal/array"
	"github.com/meander/meander/internal/vec"
)

// Sum is a vector to which positive numbers are added. Its work grows with what
// is added, not with its length. It belongs to one thread.
type Sum struct {
	value []float32
	// scan is set where looking through all of value costs less than noting, in
	// reach, each place as it leaves zero.
	scan  bool
	reach []uint32
	taken []float32
}

// NewSum returns a vector of n zeros.
func NewSum(n int) *Sum { return &Sum{value: make([]float32, n), reach: make([]uint32, 0, n+1)} }

// Begin starts a sum of about that many additions. The guess decides the order
// of what [Sum.Take] returns, and nothing else.
func (s *Sum) Begin(additions int) {
	s.scan, s.reach = 4*additions >= len(s.value), s.reach[:0]
}

// Add adds x at each of the places.
func (s *Sum) Add(places []uint32, x float32) {
	if s.scan {
		vec.AddAt(s.value, places, x)
		return
	}
	for _, at := range places {
		s.addNoting(at, x)
	}
}

// AddEach adds each of x at its place.
func (s *Sum) AddEach(places []uint32, x []float32) {
	if s.scan {
		vec.AddEachAt(s.value, places, x)
		return
	}
	for i, at := range places {
		s.addNoting(at, x[i])
	}
}

func (s *Sum) addNoting(at uint32, x float32) {
	if s.value[at] == 0 && x != 0 {
		s.reach = append(s.reach, at)
	}
	s.value[at] += x
}

// At sets each of dst to the sum so far at its place.
func (s *Sum) At(dst []float32, places []uint32) { vec.Gather(dst, s.value, places) }

// Take returns the places that are not zero, never as nil, and their sums, and
// clears the vector. Both are the caller's until the next Begin.
func (s *Sum) Take() (places []uint32, sums []float32) {
	if s.scan {
		s.reach = vec.AtLeast(s.reach[:len(s.value)], s.value, math.SmallestNonzeroFloat32)
	}
	s.taken = array.Resize(s.taken, len(s.reach))
	s.At(s.taken, s.reach)
	s.Clear()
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
