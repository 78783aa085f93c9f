package walk

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// emitter turns either engine's sums of weights into every cell's scores. It
// belongs to one thread.
type emitter struct {
	*pass
	// sums has the current user's sum at each reached item, for each of the
	// weightings that the user needs.
	sums [][]float32

	reachedPops []uint32
	scores, own []float32
}

func newEmitter(p *pass) emitter {
	return emitter{pass: p, sums: make([][]float32, len(p.weightings))}
}

// emitSums is emit for the sums of the weightings that a user needs, each of
// about that many additions. It clears them.
func (e *emitter) emitSums(sink model.Sink, at int, user uint32, sums []*sparse.Sum, needs []int, additions int) {
	// Where the walks reach much of the catalogue, listing what they reach is not worth it.
	if e.Items.Len() <= max(additions, 2*additions/len(e.cells)) {
		for _, w := range needs {
			e.sums[w] = sums[w].Values()[:e.Items.Len()]
		}
		e.emit(sink, at, user, nil)
		for _, w := range needs {
			sums[w].Clear()
		}
		return
	}
	var reach []uint32
	for _, w := range needs {
		// Every weight is positive, so all weightings reach the same items.
		reach, e.sums[w] = sums[w].Take()
	}
	e.emit(sink, at, user, reach)
}

// emit gives sink the scores of its user at, whose sums are for the items of reach.
func (e *emitter) emit(sink model.Sink, at int, user uint32, reach []uint32) {
	sink.User(at, reach)
	var pops []uint32
	switch {
	case reach == nil:
		pops = e.pops.of
	case len(e.cells) > 1 || e.cells[0].scale == nil || e.cells[0].scale.byItem == nil:
		e.reachedPops = array.Resize(e.reachedPops, len(reach))
		pops = e.reachedPops
		vec.Gather(pops, e.pops.of, reach)
	}
	e.scores = array.Resize(e.scores, max(len(pops), len(reach)))
	for n := range e.cells {
		c, by := &e.cells[n], e.scores
		switch {
		case c.scale == nil:
			vec.Gather(by, e.ownScale(c, user, pops), pops)
		case reach == nil && c.scale.byItem != nil:
			by = c.scale.byItem
		case pops == nil: // for one cell, one gather is quicker than two
			vec.Gather(by, c.scale.byItem, reach)
		default:
			vec.Gather(by, c.scale.byPop, pops)
		}
		vec.ScaleReached(e.scores, e.sums[c.weighting(user)], by)
		sink.Scores(n, e.scores)
	}
}

// ownScale returns scale.byPop for a user with a beta of their own, filled in for pops alone.
func (e *emitter) ownScale(c *cell, user uint32, pops []uint32) []float32 {
	beta := c.betaMin
	if user != graph.Stranger {
		beta += float64((c.betaMax - c.betaMin) * c.groups.Percentile[user])
	}
	e.own = array.Resize(e.own, len(e.pops.log2))
	clear(e.own)
	for _, pop := range pops {
		if e.own[pop] == 0 {
			e.own[pop] = e.scaleOf(pop, beta)
		}
	}
	return e.own
}

// popularities numbers a graph's distinct popularities.
type popularities struct {
	of   []uint32 // by item
	log2 []float64
}

func newPopularities(g *graph.Graph) popularities {
	p := popularities{of: make([]uint32, g.Items.Len())}
	numbers := map[int]uint32{}
	for item := range p.of {
		pop := g.Items.Degree(uint32(item))
		if _, ok := numbers[pop]; !ok {
			numbers[pop] = uint32(len(p.log2))
			p.log2 = append(p.log2, portable.Log2(float64(pop)))
		}
		p.of[item] = numbers[pop]
	}
	return p
}
