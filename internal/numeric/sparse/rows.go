package sparse

import (
	"slices"

	"github.com/meander/meander/internal/numeric/vec"
)

// Edges returns the total length of some of c's rows.
func Edges(c CSR, rows []uint32) (edges int) {
	for _, row := range rows {
		edges += c.Degree(row)
	}
	return edges
}

// CountRows begins a sum, and adds 1 for each edge of the given rows of c.
func (s *Sum) CountRows(c CSR, rows []uint32) {
	for _, row := range rows {
		s.Queue(c.Row(row), nil, 1)
	}
	s.AddQueued()
}

// WeighRows is [Sum.CountRows] with a weight for each of rows in place of 1.
func (s *Sum) WeighRows(c CSR, rows []uint32, weights []float32) {
	for n, row := range rows {
		s.Queue(c.Row(row), nil, weights[n])
	}
	s.AddQueued()
}

// queue has the rows that wait for [Sum.AddQueued].
type queue struct {
	runs      []vec.Run
	additions int

	marks   []vec.Members
	begins  []uint32
	weights []float32
	room    vec.CountRoom
}

func (q *queue) reset() {
	q.runs, q.additions, q.begins, q.weights = q.runs[:0], 0, q.begins[:0], q.weights[:0]
}

// Queue notes that each of values, or 1 if there are none, is to be added at its
// place, times factor. Both must stay as they are until [Sum.AddQueued].
func (s *Sum) Queue(places []uint32, values []float32, factor float32) {
	q := &s.queued
	q.runs = append(q.runs, vec.Run{})
	run := &q.runs[len(q.runs)-1] // filled in place: copying a Run that was just written stalls
	run.Places, run.Values, run.Factor = places, values, factor
	q.additions += len(places)
}

// QueueRow is [Sum.Queue] for a row of m. One sum takes rows of one m only.
func (s *Sum) QueueRow(m *Marked, row uint32, factor float32) {
	places, q := m.Row(row), &s.queued
	if len(places) < m.least {
		s.Queue(places, nil, factor)
		return
	}
	q.marks, q.begins, q.weights = m.marks, append(q.begins, m.begin[row]), append(q.weights, factor)
	q.additions += len(s.value)
}

// AddQueued begins a sum, and adds what was queued: first the rows that have
// bitmaps, and then the others, each in order.
func (s *Sum) AddQueued() {
	const leastCounted = 8 // fewer bitmaps are added sooner than their counts are converted
	q, padded := &s.queued, s.value[:cap(s.value)]
	s.Begin(q.additions)
	switch {
	case len(q.begins) >= leastCounted && !slices.ContainsFunc(q.weights, func(weight float32) bool { return weight != 1 }):
		q.begins = slices.Grow(q.begins, vec.OverlapAhead)
		q.room.CountMarked(padded, q.marks, q.begins)
	case len(q.begins) > 0:
		vec.AddMarked(padded, q.marks, q.begins, q.weights)
	}
	vec.AddRuns(s.value, q.runs)
	if !s.scan {
		for _, run := range q.runs {
			s.note(run.Places)
		}
	}
	q.reset()
}

// TakeQueued is [Sum.AddQueued] and [Sum.Take], for a caller whose results do not depend
// on the order of the places. It goes along the rows again, unless they fill much of the sum.
func (s *Sum) TakeQueued() (places []uint32, sums []float32) {
	if q := &s.queued; 6*q.additions < len(s.value) {
		vec.AddRuns(s.value, q.runs)
		return s.drainRuns(q.additions)
	}
	s.AddQueued()
	return s.Take()
}

// Marked is a CSR whose fullest rows are also held as bitmaps, which are added
// many places at a time. It is read-only, and safe to share.
type Marked struct {
	CSR
	least int      // the degree from which a row has a bitmap
	begin []uint32 // by row
	marks []vec.Members
}

// NewMarked returns the rows of c, whose edges are below columns, with bitmaps.
func NewMarked(c CSR, columns int) *Marked {
	// mostBytes decides the order of a sum, and so is part of the results. It leaves out the
	// padding to whole Members, which doubles bitmaps of up to 256 columns.
	const mostBytes = 64 << 20
	m := &Marked{CSR: c, least: strips(columns) / 24, begin: make([]uint32, c.Len())}
	size := (columns + vec.SetCount - 1) / vec.SetCount
	if size >= 8 {
		size |= 1 // which spreads the bitmaps over the cache
	}
	for ; ; m.least *= 2 {
		bitmaps := 0
		for row := range m.begin {
			if c.Degree(uint32(row)) >= m.least {
				m.begin[row], bitmaps = uint32(bitmaps*size), bitmaps+1
			}
		}
		if bitmaps*strips(columns)/8 <= mostBytes {
			m.marks = make([]vec.Members, bitmaps*size+1)
			break
		}
	}
	for row, begin := range m.begin {
		if places := c.Row(uint32(row)); len(places) >= m.least {
			vec.Mark(m.marks[begin:], places)
		}
	}
	return m
}

// strips rounds n up for [vec.AddMarked].
func strips(n int) int { return (n + vec.MarkStrip - 1) &^ (vec.MarkStrip - 1) }
