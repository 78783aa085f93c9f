package plan

import (
	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/shard"
)

// What a run takes beside its tasks, in nanoseconds of one core and in bytes.
// The section "estimates" of the benchmarks holds them to what happens.
const (
	startCost    = 60e6  // starting the process and its queue
	inputCost    = 1.5   // reading a byte of input
	readRowCost  = 60    // numbering, grouping and ordering a row
	externalCost = 130   // reading a row of an external model, matching it to the graph, and storing it
	edgeCost     = 60    // building a stage's edge, storing it, and writing it to the report
	segmentCost  = 2000  // placing a user in a segmentation
	tableRowCost = 150e3 // a row of the report's tables, in all its files

	edgeBytes      = 14   // in the report's edge files
	tableRowBytes  = 1500 // in all the report's files
	tableRowMemory = 18_000
)

// addOverhead adds preparing and reporting to the estimate.
func (e *Estimate) addOverhead(m *shard.Manifest, data *prepare.Data) {
	cost, edges, tableRows := startCost+externalCost*float64(data.ExternalRows), 0, 0
	for _, set := range m.Datasets {
		cost += readRowCost * float64(set.Steps[0].Interactions)
		for _, input := range set.Inputs {
			cost += inputCost * float64(input.Size)
		}
	}
	for _, stage := range m.Stages {
		edges += stage.Edges + stage.HeldOut
		cost += segmentCost * float64(stage.Users*len(stage.Segmentations))
	}
	for _, pass := range m.Passes {
		tableRows += len(pass.Cells) * len(m.Sweep.Evaluate.K)
	}
	e.CoreSeconds += (cost + edgeCost*float64(edges) + tableRowCost*float64(tableRows)) / 1e9
	e.OutputBytes += edgeBytes*int64(edges) + tableRowBytes*int64(tableRows)
	e.CoordinatorBytes = baseBytes + max(data.Memory, tableRowMemory*int64(tableRows))
}
