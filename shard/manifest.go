package shard

import (
	"maps"
	"slices"
	"time"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
)

// Manifest is run.json: all that is needed, beside the snapshots, to compute and
// reduce a run.
type Manifest struct {
	Format int `json:"format"`
	// Preparation is the version that made the snapshots, and Results the one that makes the shards.
	Preparation int    `json:"preparation"`
	Results     int    `json:"results"`
	Program     string `json:"program"` // the version of meander that planned the run
	// ID is random, and tells this run from any other of the same name. Its
	// messages and shards all carry it.
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	// Cluster is set for a run that began on a cluster, with --nats.
	Cluster bool `json:"cluster"`
	// Child is set for a plan in a folder of another run, whose snapshots and fits it shares.
	Child bool `json:"child,omitempty"`
	// Typed is the sweep's digest before the data decided any default.
	Typed string `json:"typed,omitempty"`
	// Notices are what people should know about how the data was read and prepared.
	Notices []string `json:"notices,omitempty"`

	Sweep    sweep.Sweep  `json:"sweep"`
	Datasets []Dataset    `json:"datasets"`
	Cells    []sweep.Cell `json:"cells"` // in the order of the report's rows
	Stages   []Stage      `json:"stages"`
	Fits     []Fit        `json:"fits"`
	Passes   []Pass       `json:"passes"`
	// Rounds are those that a search went through to find its cells.
	Rounds []Round `json:"rounds,omitempty"`
}

// File is a snapshot.
type File struct {
	Key      string `json:"key"` // below the run's folder, or its parent's
	Checksum string `json:"checksum,omitempty"`
	Size     int64  `json:"size,omitempty"`
}

// Dataset records what was read, and what the filters left.
type Dataset struct {
	Name   string  `json:"name"`
	Inputs []Input `json:"inputs"`
	Digest string  `json:"digest"` // of the inputs' contents
	// Source is Digest without the files of external models.
	Source string `json:"source"`
	Steps  []Step `json:"steps"`
	// Readings say how the inputs were read: a line for each way, with the first file that was read so.
	Readings []string `json:"readings,omitempty"`
	// Newest is the latest time that was read and was not in the future. It is zero without times.
	Newest time.Time `json:"newest,omitzero"`
	// Moments has what the protocol's dates came to, and Types the event types that were read.
	Moments split.Moments     `json:"moments,omitzero"`
	Types   []split.EventType `json:"event_types,omitempty"`
	// Ordered says that some user has two different times, and Weighted that the
	// history has weights or repeats.
	Ordered  bool `json:"ordered,omitempty"`
	Weighted bool `json:"weighted,omitempty"`

	IDs     File `json:"ids"`     // those of History
	History File `json:"history"` // an interaction.History
	Catalog File `json:"catalog"` // a catalog.Catalog
}

// Input is one file of a data set.
type Input struct {
	Path  string `json:"path"`
	Size  int64  `json:"size"`
	XXH64 string `json:"xxh64"`
}

// Step counts what is left after reading, a filter or the window.
type Step = split.Step

// The values of Stage.Split.
const (
	Test       = "test"
	Validation = "validation"
	Unsplit    = "none"
)

// Stage is one training graph with its hold-out.
type Stage struct {
	ID      string `json:"id"` // fit for a file's name
	Dataset int    `json:"dataset"`
	Fold    int    `json:"fold"`
	Split   string `json:"split"`
	// Group is "all", or under scope: group the one whose users make the graph.
	Group string `json:"group"`

	Users      int `json:"users"`
	Items      int `json:"items"`
	Edges      int `json:"edges"`
	HeldOut    int `json:"held_out"`
	Dropped    int `json:"dropped"`   // users without a training edge
	Evaluated  int `json:"evaluated"` // users that get a list; the others are skipped
	Candidates int `json:"candidates"`
	// Sample narrows the users that get a list, on a search's validation stages.
	Sample graph.Sample `json:"sample,omitzero"`
	// Tied is how many users have their cut between equal times.
	Tied int `json:"tied,omitempty"`
	// Unscored is what was held out but can be in no list. HeldOut includes only its NewItem.
	Unscored split.Unscored `json:"unscored,omitzero"`

	Graph         File                     `json:"graph"`                   // a graph.Graph
	Holdout       File                     `json:"holdout"`                 // a graph.Holdout
	Segmentations map[string]*Segmentation `json:"segmentations,omitempty"` // by Cell.Segmentation
}

// Segmentation is a segment.Assignment of a stage's users, with its counts.
type Segmentation struct {
	File         File `json:"file"`
	Seeking      int  `json:"seeking"`
	Others       int  `json:"others"`
	Unclassified int  `json:"unclassified"`
	FewPicks     int  `json:"few_picks"`      // classified users with fewer picks than asked for
	Featured     int  `json:"featured_items"` // the data set's items that have features
}

// Fit is a model.Fit on a stage, or one range of its rows.
type Fit struct {
	// ID follows from what the arrays depend on, so all plans of a run agree on it.
	ID    string `json:"id"`
	Stage int    `json:"stage"`
	Cell  int    `json:"cell"` // a cell whose model has the fit
	Key   string `json:"key"`  // its model.Fit.Key
	From  int    `json:"from,omitempty"`
	To    int    `json:"to,omitempty"`
	// Needs are the places in Manifest.Fits of its inputs, which all come before it.
	Needs []int `json:"needs,omitempty"`
	// Memory is the estimated peak, in bytes.
	Memory int64 `json:"memory"`
	// File is set where the coordinator read the arrays from an input. Such a
	// fit is no task.
	File *File `json:"file,omitempty"`
	// Source is a digest of that input's contents.
	Source string `json:"source,omitempty"`
	// Notes are what people should know about that input.
	Notes []string `json:"notes,omitempty"`
}

// Pass is a set of cells that share their work on a stage.
type Pass struct {
	Stage int   `json:"stage"`
	Cells []int `json:"cells"`
	Fits  []int `json:"fits,omitempty"`
	// Cuts ascend from 0 to the stage's Evaluated. Shard n is for the users from
	// position Cuts[n] of Holdout.Users up to Cuts[n+1].
	Cuts []int `json:"cuts"`
	// Reused names the run whose rows the pass's shards were first copied from.
	// They are computed like any others if they are lost.
	Reused string `json:"reused,omitempty"`
}

// EachFile visits every snapshot that the manifest names. visit may change it.
func (m *Manifest) EachFile(visit func(*File)) {
	for n := range m.Datasets {
		visit(&m.Datasets[n].IDs)
		visit(&m.Datasets[n].History)
		visit(&m.Datasets[n].Catalog)
	}
	for n := range m.Stages {
		stage := &m.Stages[n]
		visit(&stage.Graph)
		visit(&stage.Holdout)
		for _, id := range slices.Sorted(maps.Keys(stage.Segmentations)) {
			visit(&stage.Segmentations[id].File)
		}
	}
	for _, fit := range m.Fits {
		if fit.File != nil {
			visit(fit.File)
		}
	}
}

// Offers returns which of a model's needs one of Datasets can meet, segments aside.
func (m *Manifest) Offers(dataset int) model.Needs {
	set := &m.Datasets[dataset]
	return model.Needs{Times: set.Ordered, Days: set.Ordered, Strengths: set.Weighted, Repeats: m.Sweep.Evaluate.ListsSeen()}
}

// CellsOn returns the places in Cells of those that one of Stages is for.
func (m *Manifest) CellsOn(stage int) (cells []int) {
	s := &m.Stages[stage]
	for n := range m.Cells {
		cell := &m.Cells[n]
		fits := s.Segmentations[cell.Segmentation] != nil || cell.Segmentation == "" && s.Group == segment.All
		if fits && cell.Fold == s.Fold && cell.Dataset == m.Datasets[s.Dataset].Name {
			cells = append(cells, n)
		}
	}
	return cells
}

// PassesOf returns the passes that have a cell's rows on one split: one, or one
// for each group that has a graph of its own.
func (m *Manifest) PassesOf(cell int, split string) (passes []int) {
	for n, pass := range m.Passes {
		if m.Stages[pass.Stage].Split == split && slices.Contains(pass.Cells, cell) {
			passes = append(passes, n)
		}
	}
	return passes
}
