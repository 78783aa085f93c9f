package plan

import (
	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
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
	Name   string         `json:"name"`
	Split  split.Rule     `json:"split"`
	Files  []dataset.File `json:"files"`
	Steps  []shard.Step   `json:"steps"`
	Graphs []shard.Stage  `json:"graphs"`
	// Segmentations has the settings behind the ids in Graphs.
	Segmentations []Segmentation `json:"segmentations,omitempty"`
}

// Segmentation is a setting with its id.
type Segmentation struct {
	ID string `json:"id"`
	param.Setting
}

// FitSummary is the fits of one model.
type FitSummary struct {
	Model  string `json:"model"`
	Count  int    `json:"count"`
	Memory int64  `json:"memory_bytes"` // of the largest
}

// Summary describes the plan.
func (p *Plan) Summary() Summary {
	m := p.Manifest
	s := Summary{
		Run: p.DefaultName(), Cells: len(m.Cells), Reused: p.Reused, Passes: len(m.Passes), Shards: p.Shards(),
		Estimate: p.Estimate, Notices: p.Notices,
	}
	for n, set := range m.Datasets {
		var segmentations []Segmentation
		seen := map[string]bool{"": true}
		for _, cell := range m.Cells {
			if cell.Dataset == set.Name && !seen[cell.Segmentation] {
				seen[cell.Segmentation] = true
				segmentations = append(segmentations, Segmentation{cell.Segmentation, cell.Segment})
			}
		}
		s.Datasets = append(s.Datasets, DatasetSummary{
			Name: set.Name, Split: m.Sweep.Datasets[n].Split, Files: p.files[n], Steps: set.Steps, Segmentations: segmentations,
		})
	}
	for _, stage := range m.Stages {
		set := &s.Datasets[stage.Dataset]
		set.Graphs = append(set.Graphs, stage)
	}
	modelOf := func(fit shard.Fit) string { return m.Cells[fit.Cell].Model.Name }
	for _, fits := range groupBy(m.Fits, modelOf) {
		sum := FitSummary{Model: modelOf(fits[0])}
		for _, fit := range fits {
			if fit.File == nil {
				sum.Count, sum.Memory = sum.Count+1, max(sum.Memory, fit.Memory)
			}
		}
		if sum.Count > 0 {
			s.Fits = append(s.Fits, sum)
		}
	}
	return s
}
