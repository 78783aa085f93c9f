package plan

import (
	"slices"

	"github.com/meander/meander/coordinator/prepare"
	"github.com/meander/meander/coordinator/search"
	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// Summary is what meander plan shows.
type Summary struct {
	Run      string           `json:"run"` // its default name
	Datasets []DatasetSummary `json:"datasets"`
	Cells    int              `json:"cells"`
	Reused   int              `json:"reused"` // cells
	Passes   int              `json:"passes"`
	Shards   int              `json:"shards"`
	Fits     []FitSummary     `json:"fits,omitempty"`
	Estimate Estimate         `json:"estimate"`
	Notices  []string         `json:"notices,omitempty"`
}

// DatasetSummary is how a data set was read, filtered and split.
type DatasetSummary struct {
	Name    string            `json:"name"`
	Split   split.Rule        `json:"split"`
	Files   []dataset.File    `json:"files"`
	Steps   []shard.Step      `json:"steps"`
	Moments split.Moments     `json:"moments,omitzero"`
	Types   []split.EventType `json:"event_types,omitempty"`
	Graphs  []shard.Stage     `json:"graphs"`
	// Segmentations has the settings behind the ids in Graphs.
	Segmentations []sweep.Segmentation `json:"segmentations,omitempty"`
	Search        *search.Estimate     `json:"search,omitempty"`
}

// FitSummary is the fits of one model.
type FitSummary struct {
	Model  string `json:"model"`
	Count  int    `json:"count"`
	Memory int64  `json:"memory_bytes"` // of the largest
}

// Summary describes a finished plan, and the data that it was made on.
func (p *Plan) Summary(data *prepare.Data) *Summary {
	m := p.Manifest
	s := &Summary{
		Run: data.DefaultName(), Cells: len(m.Cells), Reused: p.Reused, Passes: len(m.Passes), Shards: p.Shards(),
		Estimate: p.Estimate, Notices: slices.Concat(m.Notices, p.Notices),
	}
	s.Estimate.addOverhead(m, data)
	for n, set := range m.Sweep.Datasets {
		s.Datasets = append(s.Datasets, DatasetSummary{
			Name: set.Name, Split: set.Split, Files: data.Files[n], Steps: m.Datasets[n].Steps,
			Moments: m.Datasets[n].Moments, Types: m.Datasets[n].Types,
			Segmentations: slices.DeleteFunc(m.Sweep.Segmentations(set), func(g sweep.Segmentation) bool { return g.ID == "" }),
		})
	}
	for _, stage := range m.Stages {
		set := &s.Datasets[stage.Dataset]
		set.Graphs = append(set.Graphs, stage)
	}
	modelOf := func(fit shard.Fit) string { return m.Cells[fit.Cell].Model.Name }
	tasks := slices.DeleteFunc(slices.Clone(m.Fits), func(fit shard.Fit) bool { return fit.File != nil })
	for _, fits := range groupBy(tasks, modelOf) {
		sum := FitSummary{Model: modelOf(fits[0]), Count: len(fits)}
		for _, fit := range fits {
			sum.Memory = max(sum.Memory, fit.Memory)
		}
		s.Fits = append(s.Fits, sum)
	}
	return s
}
