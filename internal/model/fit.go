package model

import (
	"context"

	"github.com/meander/meander/internal/array"
	"github.com/meander/meander/internal/graph"
	"github.com/meander/meander/internal/param"
)

// Fit is work that is done once for a graph, and stored for the shards that need it.
type Fit struct {
	// Key is equal for fits that give the same arrays on the same graph.
	Key string
	// Pays, unless nil, makes the fit a short cut, which is taken only on the
	// graphs where it reports true. On the others, Pass.Fitted lacks it.
	Pays     func(*graph.Graph) bool
	Estimate func(*graph.Graph) Estimate
	// Run gives the same bits whatever the threads. It is nil where the arrays
	// come from a file instead, which the coordinator reads and stores.
	Run func(ctx context.Context, g *graph.Graph, threads int) (array.Set, error)
}

// Estimate is roughly what a fit takes.
type Estimate struct {
	Memory, Stored int64   // bytes at the peak, and of the arrays
	Cost           float64 // nanoseconds of one core
}

// OneFit is [Definition.Fits] for a model whose every setting has a fit of its
// own. [Pass.OwnFit] gives it back.
func OneFit(
	estimate func(param.Values, *graph.Graph) Estimate,
	run func(ctx context.Context, v param.Values, g *graph.Graph, threads int) (array.Set, error),
) func(Spec) []Fit {
	return func(s Spec) []Fit {
		return []Fit{{
			Key:      s.Key(),
			Estimate: func(g *graph.Graph) Estimate { return estimate(s.Values, g) },
			Run: func(ctx context.Context, g *graph.Graph, threads int) (array.Set, error) {
				return run(ctx, s.Values, g, threads)
			},
		}}
	}
}

// OwnFit returns the arrays of a model that uses [OneFit].
func (p Pass) OwnFit() array.Set { return p.Fitted[p.Cells[0].Key()] }

// AllFits returns the fits of the setting and its parts. A key can repeat.
func (s Spec) AllFits() (all []Fit) {
	s.visit(func(s Spec) {
		if s.Fits != nil {
			all = append(all, s.Fits(s)...)
		}
	})
	return all
}
