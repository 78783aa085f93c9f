package walk

import (
	"sync"
	"sync/atomic"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// products take lanes from items to users and back. The threads of a pass share
// them, and each is laid out on first use.
type products struct {
	toUsers, toItems func() *sparse.Tiled
	threads          atomic.Int32 // that have lanes
}

func newProducts(g *graph.Graph) *products {
	return &products{
		toUsers: sync.OnceValue(func() *sparse.Tiled { return sparse.NewTiled(g.Users, g.Items.Len()) }),
		toItems: sync.OnceValue(func() *sparse.Tiled { return sparse.NewTiled(g.Items, g.Users.Len()) }),
	}
}

// lanes is the exact engine's room for histories that go side by side, one in
// each lane. No lane touches another.
type lanes struct {
	histories  []graph.History
	own, pairs vec.Lanes // what the weighting takes those histories by, and gives
	room       sparse.TileRoom

	starts, ends []vec.Lanes // by item; starts is zero between uses
	mass, shared []vec.Lanes // by user
	sums         [][]float32 // for each weighting, its ends lane after lane
}

func newLanes(p *pass) *lanes {
	if p.products.threads.Add(1) == 2 && !p.forward.on() {
		p.products.toItems() // while the first thread lays out the other
	}
	users, items := p.Users.Len(), p.Items.Len()
	l := &lanes{starts: make([]vec.Lanes, items), ends: make([]vec.Lanes, items), mass: make([]vec.Lanes, users)}
	for _, w := range p.weightings {
		l.sums = append(l.sums, make([]float32, vec.LaneCount*vec.PadLanes(items)))
		if w.overlaps && l.shared == nil {
			l.shared = make([]vec.Lanes, users)
		}
	}
	return l
}

// scoreInLanes scores those of histories whose positions are given.
func (e *exact) scoreInLanes(histories []graph.History, positions []int, sink model.Sink) {
	if e.lanes == nil {
		e.lanes = newLanes(e.pass)
	}
	l, items := e.lanes, e.Items.Len()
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
		e.products.toUsers().Mul(l.shared, l.starts, &l.room)
		clear(l.starts)
	}
	for _, at := range e.needs {
		e.spreadInLanes(e.weightings[at])
		vec.Transpose(l.sums[at], vec.Flat(l.ends), items, vec.LaneCount, vec.PadLanes(items), vec.LaneCount)
	}
	for lane, h := range l.histories {
		for _, at := range e.needs {
			e.sums[at] = l.sums[at][lane*vec.PadLanes(items):][:items]
		}
		e.emit(sink, positions[lane], h.User, nil)
	}
}

// spreadInLanes sets ends.
func (e *exact) spreadInLanes(w boundWeighting) {
	l, mass := e.lanes, vec.Flat(e.lanes.mass)
	for lane, h := range l.histories {
		l.own[lane] = w.of(h)
		for n, share := range e.start(h, w) {
			l.starts[h.Items[n]][lane] = share
		}
	}
	if e.forward.on() {
		vec.Affine(mass, mass, 0, 1)
		e.weighInLanes(w)
		clear(l.ends)
		vec.Carry(l.ends, l.starts, l.mass, e.Users.Start, e.Recent, e.forward.decay)
	} else {
		e.products.toUsers().Mul(l.mass, l.starts, &l.room)
		vec.ScaleLanes(mass, mass, e.inverseDegree, vec.LaneCount, vec.LaneCount)
		e.weighInLanes(w)
		e.products.toItems().Mul(l.ends, l.mass, &l.room)
	}
	clear(l.starts)
}

// weighInLanes multiplies mass by the factor of each pair of users.
func (e *exact) weighInLanes(w boundWeighting) {
	if w.pair == nil {
		return
	}
	l := e.lanes
	for other := range l.mass {
		m := meetings{one: w.user[other], others: l.own[:], mean: e.meanJaccard}
		if w.overlaps {
			m.shared = l.shared[other][:]
		}
		mass := l.mass[other][:len(l.histories)]
		w.pair(l.pairs[:len(mass)], m)
		vec.Multiply(mass, mass, l.pairs[:])
	}
}
