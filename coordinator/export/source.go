package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Find returns where a cell's lists of k are: in run, or else in a stored child
// of run that has yet to be driven. They come from all the filtered interactions,
// or asEvaluated from the graphs that the cell was tested on.
func Find(ctx context.Context, run *shard.Run, cell, k int, asEvaluated bool, options plan.Options) (_ Lists, err error) {
	lists := Lists{Run: run, Cell: cell, Split: shard.Unsplit, K: k}
	protocol := run.Sweep.Dataset(run.Cells[cell].Dataset).Protocol
	holdsOut, evaluated := protocol.Split.By != split.ByNone, slices.Contains(run.Sweep.Evaluate.K, k)
	// With no hold-out and no window, the run was itself fitted on everything.
	sameGraphs := asEvaluated || !holdsOut && protocol.Window == split.Window{}
	if asEvaluated && !evaluated {
		return lists, fault.Inputf("--k is %d, but the run evaluated lists of %v; take one of those, or leave out --as-evaluated", k, run.Sweep.Evaluate.K)
	}
	if sameGraphs && holdsOut {
		lists.Split = shard.Test
	}
	if sameGraphs && evaluated && run.Sweep.Output.Lists {
		return lists, nil
	}
	name := fmt.Sprintf("%s-k%d", run.Cells[cell].ID, k)
	if sameGraphs {
		name += "-" + lists.Split + "-as-evaluated"
	}
	child, err := newChild(run, name, run.Cells[cell], k)
	if err != nil {
		return lists, err
	}
	if sameGraphs {
		_, err = plan.Stored(ctx, child, options, func(s shard.Stage) bool { return s.Split == lists.Split })
	} else {
		err = planWhole(ctx, child, options)
	}
	if err != nil {
		return lists, err
	}
	lists.Cell = 0
	lists.Run, err = plan.Keep(ctx, child)
	return lists, err
}

// newChild returns a child of run that keeps one cell's lists of k.
func newChild(run *shard.Run, name string, cell sweep.Cell, k int) (*shard.Run, error) {
	if err := run.CheckNotNewer(); err != nil {
		return nil, err
	}
	if err := diversify.Check(cell.Diversify, k); err != nil {
		return nil, fault.Inputf("cell %s: %w", cell.ID, err)
	}
	child := run.NewChild("exports", fmt.Sprintf("%s-v%d", name, shard.ResultsVersion))
	sw := &child.Sweep
	sw.Models, sw.Segments, sw.Diversify = []param.Setting{cell.Model}, []param.Setting{cell.Segment}, []param.Setting{cell.Diversify}
	sw.Evaluate.K, sw.Evaluate.Select.K, sw.Output.Lists = []int{k}, k, true
	if cell.Diversify.Name == param.None {
		sw.Evaluate.Distance = "" // it would only be measured
	}
	child.Cells = []sweep.Cell{cell}
	return child, nil
}

// planWhole plans a child's cell on all of its data set's filtered interactions.
func planWhole(ctx context.Context, child *shard.Run, options plan.Options) error {
	cell := &child.Cells[0]
	cell.Fold = 0
	dataset := slices.IndexFunc(child.Sweep.Datasets, func(set sweep.Dataset) bool { return set.Name == cell.Dataset })
	if dataset < 0 || dataset >= len(child.Datasets) {
		return fault.Damagedf("the run lacks the data set of cell %s", cell.ID)
	}
	p, err := plan.New(ctx, child.Manifest, options)
	if err != nil {
		return err
	}
	if err := prepare.Whole(ctx, child, dataset, options.Threads, p.Add); err != nil {
		return err
	}
	return p.Finish()
}
