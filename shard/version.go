package shard

import (
	"cmp"

	"github.com/meander/meander/internal/base/fault"
)

const (
	// FormatVersion is the version of run.json and of the run folder's layout.
	// Every earlier one is read too.
	FormatVersion = 2
	// PreparationVersion goes up when the same data and protocol give other
	// graphs, hold-outs or segments.
	PreparationVersion = 2
	// ResultsVersion goes up when the same graph and cell give other bits.
	ResultsVersion = 2
)

// Current reports whether this program would prepare and score the run in the same way.
func (m *Manifest) Current() bool {
	return m.Preparation == PreparationVersion && m.Results == ResultsVersion
}

// CheckNotNewer refuses a run that a later release made. Computing on it would
// mix versions, or take it back to an older one.
func (r *Run) CheckNotNewer() error {
	if r.Preparation <= PreparationVersion && r.Results <= ResultsVersion {
		return nil
	}
	return fault.Inputf("%s was made by a newer meander (%s, with preparation version %d and results version %d, where this one has %d and %d); use that release",
		r.Name, r.Program, r.Preparation, r.Results, PreparationVersion, ResultsVersion)
}

// migrate fills in what an earlier release did not store.
func (m *Manifest) migrate() {
	m.Sweep.Complete(m.Cells)
	if m.Format == 1 {
		m.Preparation = 1
	}
	for n := range m.Datasets {
		set := &m.Datasets[n]
		set.IDs = cmp.Or(set.IDs, set.History) // format 1 has them in one file
	}
}
