package walk

import (
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
)

// maxHalvings floors the weight of an old item, so that the exact engine still
// reaches all that lies beyond it, with sums that a float32 can hold.
const maxHalvings = 64

// recency has the first step's weights by age: 0.5^(age/h) for the item that a
// user chose age items before their latest. It is nil for a uniform step.
type recency []float64

func newRecency(g *graph.Graph, h float64) recency {
	if h == 0 {
		return nil
	}
	longest := 0
	for user := range uint32(g.Users.Len()) {
		longest = max(longest, g.Users.Degree(user))
	}
	weights := make(recency, longest)
	for age := range weights {
		weights[age] = portable.Exp2(-min(float64(age)/h, maxHalvings))
	}
	return weights
}

// firstItems returns the items of a user's first step, in the order of [pass.firstChances].
func (p *pass) firstItems(user uint32) []uint32 {
	if p.recency == nil {
		return p.Users.Row(user)
	}
	return p.Recent[p.Users.Start[user]:p.Users.Start[user+1]]
}

// firstChances sets dst to the chance that the first step takes each of a user's items.
func (p *pass) firstChances(dst []float64) {
	if p.recency == nil {
		for n := range dst {
			dst[n] = 1 / float64(len(dst))
		}
		return
	}
	total := 0.0
	for _, weight := range p.recency[:len(dst)] {
		total += weight
	}
	for n := range dst {
		dst[n] = p.recency[len(dst)-1-n] / total
	}
}
