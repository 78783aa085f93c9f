package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Find returns where the requested lists of a cell are: in run, or else in a stored
// child of run that has yet to be driven.
func Find(ctx context.Context, run *shard.Run, cell int, request Request, options plan.Options) (Lists, error) {
	lists := Lists{Request: request, Run: run, Cell: cell, Split: shard.Unsplit}
	if err := request.check(); err != nil {
		return lists, err
	}
	k, protocol := request.K, run.Sweep.Dataset(run.Cells[cell].Dataset).Protocol
	holdsOut, evaluated := protocol.Split.By != split.ByNone, slices.Contains(run.Sweep.Evaluate.K, k)
	// With no hold-out and no window, the run was itself fitted on everything.
	sameGraphs := request.AsEvaluated || !holdsOut && protocol.Window == split.Window{}
	if request.AsEvaluated && !evaluated {
		return lists, fault.Inputf("--k is %d, but the run evaluated lists of %v; choose one of those, or leave out --as-evaluated", k, run.Sweep.Evaluate.K)
	}
	if sameGraphs && holdsOut {
		lists.Split = shard.Test
	}
	audience, err := lists.audience(ctx)
	if err != nil || sameGraphs && evaluated && run.Sweep.Output.Lists && audience.Name() == "" {
		return lists, err
	}
	name := fmt.Sprintf("%s-k%d%s", run.Cells[cell].ID, k, audience.Name())
	if sameGraphs {
		name += "-" + lists.Split + "-as-evaluated"
	}
	child, err := newChild(run, name, run.Cells[cell], k)
	if err == nil && !sameGraphs {
		err = prepareWhole(ctx, child, options.Threads)
	}
	if err == nil {
		err = planFor(ctx, child, lists.Split, audience, options)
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
	cell.Model = blend.ForLists(cell.Model, k)
	child := run.NewChild("exports", fmt.Sprintf("%s-v%d", name, shard.ResultsVersion))
	sw := &child.Sweep
	sw.Models, sw.Segments, sw.Diversify = []param.Setting{cell.Model}, []param.Setting{cell.Segment}, []param.Setting{cell.Diversify}
	sw.Evaluate.K, sw.Evaluate.Select.K, sw.Output.Lists = []int{k}, k, true
	sw.Search = nil
	if cell.Diversify.Name == param.None {
		sw.Evaluate.Distance = "" // it would only be measured
	}
	child.Cells = []sweep.Cell{cell}
	return child, nil
}

// prepareWhole gives a child the stages of all of its cell's filtered interactions.
func prepareWhole(ctx context.Context, child *shard.Run, threads int) error {
	child.Cells[0].Fold = 0
	dataset, err := datasetOf(child, child.Cells[0])
	if err != nil {
		return err
	}
	return prepare.Whole(ctx, child, dataset, threads)
}

// planFor plans a child's cell for an audience, on its stages of one split.
func planFor(ctx context.Context, child *shard.Run, split string, audience prepare.Audience, options plan.Options) error {
	wanted := func(s shard.Stage) bool { return s.Split == split && (!audience.Similar || s.Group != segment.Seeking) }
	for index, s := range child.Stages {
		if audience.Name() == "" || !wanted(s) || len(child.CellsOn(index)) == 0 {
			continue
		}
		if err := audience.Address(ctx, child, index, options.Threads); err != nil {
			return err
		}
	}
	_, err := plan.Stored(ctx, child, options, wanted)
	return err
}
