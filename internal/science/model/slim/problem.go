package slim

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/neighbor"
)

// problem is what the threads of a fit share.
type problem struct {
	settings
	*graph.Graph
	overlaps *neighbor.Overlaps
}

func newProblem(g *graph.Graph, s settings) *problem {
	overlaps := neighbor.NewCounts(g.Items, g.Users, s.keep)
	overlaps.Ordered = true // the descent's order starts from theirs
	return &problem{s, g, overlaps}
}

// groups returns the items that are solved together. Those of a group are about
// equally popular, and so take about equally long. The groups are shuffled, so
// that ranges of them do too.
func groups(g *graph.Graph) [][]uint32 {
	items := make([]uint32, g.Items.Len())
	for item := range items {
		items[item] = uint32(item)
	}
	slices.SortFunc(items, func(a, b uint32) int { return cmp.Or(g.Items.Degree(b)-g.Items.Degree(a), cmp.Compare(a, b)) })
	all, random := slices.Collect(slices.Chunk(items, vec.LaneCount)), rng.New("slim groups", 0)
	shuffle(all, &random)
	return all
}

func shuffle[T any](s []T, random *rng.Stream) {
	for n := len(s) - 1; n > 0; n-- {
		other := random.Below(n + 1)
		s[n], s[other] = s[other], s[n]
	}
}

// candidates appends the items that can have a weight for target. As no weight is
// negative, those are the ones that share more than l1 users with it.
func (p *problem) candidates(dst []uint32, sum *sparse.Sum, target uint32) []uint32 {
	others, shared := p.overlaps.With(sum, p.Items.Row(target))
	for at, other := range others {
		if shared[at] > float32(p.l1) && other != target {
			dst = append(dst, other)
		}
	}
	return dst
}

// measure estimates, from a sample of the groups, the nanoseconds that all take
// and how many weights they keep.
func (p *problem) measure() (cost, kept float64) {
	const samples = 8
	all, sum := groups(p.Graph), sparse.NewSum(p.Items.Len())
	slices.SortFunc(all, func(a, b []uint32) int { return p.Items.Degree(a[0]) - p.Items.Degree(b[0]) })
	// A weak ridge makes the descent slower.
	sweeps, perEdge := 6+min(5, math.Sqrt(p.Items.ReachedDegree()/(1+p.l2))/3), 1.0
	if p.Users.Len() > 1<<14 { // the residuals leave a core's own cache
		perEdge = 2
	}
	for sample := range samples {
		var found []uint32
		for _, target := range all[(2*sample+1)*len(all)/(2*samples)] {
			before := len(found)
			found = p.candidates(found, sum, target)
			kept += float64(min(len(found)-before, p.keep))
			for _, user := range p.Items.Row(target) {
				cost += float64(min(p.Users.Degree(user), p.Items.Len()/24)) / 2 // a long row is a bitmap
			}
		}
		slices.Sort(found)
		found = slices.Compact(found)
		cost += sweeps * (perEdge*float64(sparse.Edges(p.Items, found)) + 100*float64(len(found)))
	}
	return cost * float64(len(all)) / samples, kept * float64(len(all)) / samples
}
