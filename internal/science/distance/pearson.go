package distance

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/graph"
)

var pearson = &Definition{
	Name:  "pearson",
	Needs: Needs{Ratings: true},
	open: func(data Data, _ []uint32) func() Measurer {
		g := data.Graph
		return func() Measurer { return &pearsonMeasurer{Graph: g, edgeOf: make([]uint32, g.Users.Len())} }
	},
}

// fewestRaters is the number of shared users below which a correlation counts as 0.
const fewestRaters = 5

type pearsonMeasurer struct {
	*graph.Graph
	// edgeOf has, for each user of the item measured from, one more than the
	// position of that edge in Items.Edge. It is all 0 between calls.
	edgeOf []uint32
	shared []edgePair
}

// edgePair has the positions in Items.Edge of one user's edges to two items.
type edgePair struct{ a, b uint32 }

func (p *pearsonMeasurer) From(item uint32, others []uint32, out []D) {
	users := p.Items.Row(item)
	for n, user := range users {
		p.edgeOf[user] = p.Items.Start[item] + uint32(n) + 1
	}
	p.shared = array.Resize(p.shared, len(users)+1)
	for n, other := range others {
		out[n] = Of((1 - correlation(p.Rating, p.sharedWith(other))) / 2)
	}
	for _, user := range users {
		p.edgeOf[user] = 0
	}
}

// sharedWith returns the edges of the users that have both items, in user order.
func (p *pearsonMeasurer) sharedWith(other uint32) []edgePair {
	shared, edgeOf, start, count := p.shared, p.edgeOf, p.Items.Start[other], uint32(0)
	for n, user := range p.Items.Row(other) {
		// Writing first and keeping after spares a branch that cannot be predicted.
		edge := edgeOf[user]
		shared[count] = edgePair{edge - 1, start + uint32(n)}
		count += min(edge, 1)
	}
	return shared[:count]
}

// correlation returns Pearson's r, or 0 for too few pairs or no variance.
func correlation(rating []float32, pairs []edgePair) float64 {
	if len(pairs) < fewestRaters {
		return 0
	}
	// Measuring from the first pair keeps the variance of equal ratings exactly 0.
	x0, y0 := float64(rating[pairs[0].a]), float64(rating[pairs[0].b])
	var sx, sy, sxx, syy, sxy float64
	for _, pair := range pairs {
		x, y := float64(rating[pair.a])-x0, float64(rating[pair.b])-y0
		sx, sy = sx+x, sy+y
		sxx, syy, sxy = sxx+float64(x*x), syy+float64(y*y), sxy+float64(x*y)
	}
	n := float64(len(pairs))
	spreadX, spreadY := float64(n*sxx)-float64(sx*sx), float64(n*syy)-float64(sy*sy)
	if spreadX <= 0 || spreadY <= 0 {
		return 0
	}
	return (float64(n*sxy) - float64(sx*sy)) / math.Sqrt(spreadX*spreadY)
}
