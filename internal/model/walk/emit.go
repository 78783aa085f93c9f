package walk

import (
	"github.com/meander/meander/internal/graph"
	"github.com/meander/meander/internal/model"
	"github.com/meander/meander/internal/portable"
	"github.com/meander/meander/internal/vec"
)

// emitter turns either engine's sums of weights into every cell's scores. It
// belongs to one thread.
type emitter struct {
	*pass
	// sums has the current user's sum at each reached item, for each of the
	// weightings that the user needs.
	sums [][]float32

	scores, byPop, own []float32
}

func newEmitter(p *pass) emitter {
	return emitter{pass: p, sums: make([][]float32, len(p.weightings))}
}

// emit gives sink the scores of its user at, whose sums are for the items of reach.
func (e *emitter) emit(sink model.Sink, at int, user uint32, reach []uint32) {
	sink.User(at, reach)
	for n := range e.cells {
		c := &e.cells[n]
		sums := e.sums[c.weighting(user)]
		e.scores = sized(e.scores, len(sums))
		scale := c.scale
		switch {
		case scale == nil:
			scale = e.ownScale(c, user, reach)
		case reach != nil:
			vec.Gather(e.scores, scale, reach)
			scale = e.scores
		}
		vec.Scale(e.scores, sums, scale)
		sink.Scores(n, e.scores)
	}
}

// ownScale returns, for each item of reach, the scale of a user with a beta of
// their own. It takes one power for each distinct popularity reached.
func (e *emitter) ownScale(c *cell, user uint32, reach []uint32) []float32 {
	beta := c.betaMin + float64((c.betaMax-c.betaMin)*c.groups.Percentile[user])
	e.byPop, e.own = sized(e.byPop, len(e.pops.log2)), sized(e.own, len(e.scores))
	clear(e.byPop)
	for n := range e.own {
		item := uint32(n)
		if reach != nil {
			item = reach[n]
		}
		pop := e.pops.of[item]
		if e.byPop[pop] == 0 {
			e.byPop[pop] = float32(e.scale(e.pops.log2[pop], beta))
		}
		e.own[n] = e.byPop[pop]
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
