package walk

import (
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// lanes is the exact engine's room for users who go side by side, one in each
// lane. No lane touches another.
type lanes struct {
	histories  []graph.History
	own, pairs vec.Lanes // what the weighting takes those users by, and gives

	starts       []vec.Lanes   // by item; zero between uses
	mass, shared []vec.Lanes   // by user
	ends         [][]vec.Lanes // by item, for each weighting
	columns      [][]float32   // one lane of each of ends
}

func newLanes(p *pass) *lanes {
	l := &lanes{starts: make([]vec.Lanes, p.Items.Len()), mass: make([]vec.Lanes, p.Users.Len())}
	for _, w := range p.weightings {
		l.ends = append(l.ends, make([]vec.Lanes, p.Items.Len()))
		l.columns = append(l.columns, make([]float32, p.Items.Len()))
		if w.overlaps && l.shared == nil {
			l.shared = make([]vec.Lanes, p.Users.Len())
		}
	}
	return l
}

// scoreInLanes scores those of histories whose positions are given.
func (e *exact) scoreInLanes(histories []graph.History, positions []int, sink model.Sink) {
	if e.lanes == nil {
		e.lanes = newLanes(e.pass)
	}
	l := e.lanes
	l.histories = l.histories[:0]
	for _, at := range positions {
		l.histories = append(l.histories, histories[at])
	}

	var overlaps bool
	if e.needs, overlaps = e.needed(e.needs[:0], l.histories...); overlaps {
		for lane, h := range l.histories {
			for _, item := range h.Items {
				l.starts[item][lane] = 1
			}
		}
		e.meetInLanes(l.shared)
	}
	for _, at := range e.needs {
		e.spreadInLanes(l.ends[at], e.weightings[at])
	}

	for lane, h := range l.histories {
		for _, at := range e.needs {
			column, ends := l.columns[at], l.ends[at]
			for item := range column {
				column[item] = ends[item][lane%vec.LaneCount]
			}
			e.sums[at] = column
		}
		e.emit(sink, positions[lane], h.User, nil)
	}
}

// meetInLanes passes starts on to the users, and clears it.
func (e *exact) meetInLanes(dst []vec.Lanes) {
	vec.SumRows(dst, e.lanes.starts, e.Users.Start, e.Users.Edge)
	clear(e.lanes.starts)
}

func (e *exact) spreadInLanes(ends []vec.Lanes, w boundWeighting) {
	l := e.lanes
	for lane, h := range l.histories {
		l.own[lane] = w.of(h)
		for n, share := range e.start(h, w) {
			l.starts[h.Items[n]][lane] = share
		}
	}
	if !e.forward.on() {
		e.meetInLanes(l.mass)
	}

	for other, inverse := range e.inverseDegree {
		mass := l.mass[other][:len(l.histories)]
		if e.forward.on() {
			vec.Affine(mass, l.own[:], 0, 1)
		} else {
			vec.Affine(mass, mass, inverse, 0)
		}
		if w.pair == nil {
			continue
		}
		m := meetings{one: w.user[other], others: l.own[:], mean: e.meanJaccard}
		if w.overlaps {
			m.shared = l.shared[other][:]
		}
		w.pair(l.pairs[:len(mass)], m)
		vec.Multiply(mass, mass, l.pairs[:])
	}
	if e.forward.on() {
		clear(ends)
		vec.Carry(ends, l.starts, l.mass, e.Users.Start, e.Recent, e.forward.decay)
		clear(l.starts)
	} else {
		vec.SumRows(ends, l.mass, e.Items.Start, e.Items.Edge)
	}
}
