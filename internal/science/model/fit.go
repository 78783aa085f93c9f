package model

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
)

// Fit is work that is done once for a graph, and stored for the shards and the
// other fits that need it.
type Fit struct {
	// Key is equal for fits that give the same arrays on the same graph. Its
	// first word names the fit in files and messages.
	Key string
	// Inputs are the fits whose arrays Run reads.
	Inputs []Fit
	// Rows, unless nil, returns how many independent rows the fit has. It can then
	// be cut into ranges of rows for several workers, and each of its arrays is
	// that of the ranges joined end to end.
	Rows func(*graph.Graph) int
	// Pays, unless nil, makes the fit a short cut, which is taken only on the
	// graphs where it reports true. On the others, Pass.Fitted lacks it.
	Pays func(*graph.Graph) bool
	// Estimate is for the whole fit, without its inputs.
	Estimate func(*graph.Graph) Estimate
	// Run gives the same bits whatever the threads and ranges. It is nil where the
	// arrays come from a file instead, which is read when the data is prepared.
	Run func(context.Context, Work) (array.Set, error)
}

// Work is what one run of a fit is given.
type Work struct {
	Graph   *graph.Graph
	Threads int
	Inputs  []array.Set // of each of Fit.Inputs
	// From and To are the range to compute, where the fit has Rows.
	From, To int
	// Progress takes the share of the work that is done, from any thread.
	Progress func(share float64)
}

// Estimate is roughly what a fit takes.
type Estimate struct {
	Memory, Stored int64   // bytes at the peak, and of the arrays
	Cost           float64 // nanoseconds of one core
}

// Compute runs the whole fit and its inputs in this process.
func (f Fit) Compute(ctx context.Context, g *graph.Graph, threads int) (array.Set, error) {
	work := f.Whole(g, threads)
	for _, input := range f.Inputs {
		arrays, err := input.Compute(ctx, g, threads)
		if err != nil {
			return nil, err
		}
		work.Inputs = append(work.Inputs, arrays)
	}
	return f.Run(ctx, work)
}

// Whole returns the work for all of the fit's rows, without its inputs.
func (f Fit) Whole(g *graph.Graph, threads int) Work {
	work := Work{Graph: g, Threads: threads, Progress: func(float64) {}}
	if f.Rows != nil {
		work.To = f.Rows(g)
	}
	return work
}

// OneFit is [Definition.Fits] for a model whose every setting has a fit of its
// own. [Pass.OwnFit] gives it back.
func OneFit(
	estimate func(param.Values, *graph.Graph) Estimate,
	run func(context.Context, param.Values, Work) (array.Set, error),
) func(Spec) []Fit {
	return func(s Spec) []Fit {
		return []Fit{{
			Key:      s.Key(),
			Estimate: func(g *graph.Graph) Estimate { return estimate(s.Values, g) },
			Run:      func(ctx context.Context, work Work) (array.Set, error) { return run(ctx, s.Values, work) },
		}}
	}
}

// OwnFit returns the arrays of a model that uses [OneFit].
func (p Pass) OwnFit() array.Set { return p.Fitted[p.Cells[0].Key()] }

// FindFit returns the fit with a key among fits and their inputs.
func FindFit(fits []Fit, key string) (_ Fit, found bool) {
	for _, fit := range fits {
		if fit.Key == key {
			return fit, true
		}
		if input, found := FindFit(fit.Inputs, key); found {
			return input, true
		}
	}
	return Fit{}, false
}

// AllFits returns the fits that the setting and its parts score with, without
// their inputs. A key can repeat.
func (s Spec) AllFits() (all []Fit) {
	s.visit(func(s Spec) {
		if s.Fits != nil {
			all = append(all, s.Fits(s)...)
		}
	})
	return all
}
