// Package sweep reads the sweep file and expands its grid into cells.
package sweep

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
)

// The limits of a sweep. They are checked before its grid is expanded.
const (
	MaxCells = 50_000
	MaxK     = metric.MaxK

	maxCutoffs  = 100 // values of evaluate.k
	maxRepeats  = 100
	maxFileSize = 16 << 20
	maxValues   = 20 * MaxCells // in a file
)

// Sweep is a checked sweep file, with its defaults filled in and its axes expanded.
type Sweep struct {
	Name string `json:"name"`
	Seed int    `json:"seed"`
	// Base is the folder or URL that relative paths start from.
	Base      string          `json:"base"`
	Datasets  []Dataset       `json:"datasets"`
	Models    []param.Setting `json:"models"`
	Segments  []param.Setting `json:"segments"`
	Diversify []param.Setting `json:"diversify"`
	Search    *Search         `json:"search,omitempty"`
	Evaluate  Evaluate        `json:"evaluate"`
	Output    Output          `json:"output"`
	// NamedAfter is the absolute path of the sweep's file, if that gave the sweep its name.
	NamedAfter string `json:"-"`
}

// Dataset is where a data set is, and the protocol that turns it into graphs.
type Dataset struct {
	Name   string `json:"name"`
	Path   Paths  `json:"path"`
	Items  string `json:"items,omitempty"`
	Genome string `json:"genome,omitempty"`
	Series string `json:"series,omitempty"`
	interaction.Dialect
	split.Protocol
	// Origin is its file and line, for messages. The default sweep has none.
	Origin string `json:"-"`
}

// Evaluate says how lists are measured.
type Evaluate struct {
	K          []int  `json:"k"` // ascending
	Candidates string `json:"candidates"`
	// Seen is empty for the default, split.ExcludeSeen.
	Seen string `json:"seen,omitempty"`
	// Distance is empty where the sweep neither names one nor diversifies.
	Distance string `json:"distance,omitempty"`
	Select   Select `json:"select"`
}

// Select says which cell is best: the one with the best Metric among those that
// meet every bound.
type Select struct {
	Metric string `json:"metric"`
	// K is the cutoff at which cells are compared: the largest unless the sweep says.
	K       int                `json:"k"`
	AtLeast map[string]float64 `json:"at_least,omitempty"`
	AtMost  map[string]float64 `json:"at_most,omitempty"`
}

// Output says what shards keep.
type Output struct {
	Lists bool `json:"lists"`
}

// Cell is one point of the grid.
type Cell struct {
	ID        string        `json:"id"`
	Dataset   string        `json:"dataset"`
	Fold      int           `json:"fold"`
	Model     param.Setting `json:"model"`
	Segment   param.Setting `json:"segment"`
	Diversify param.Setting `json:"diversify"`
	// Segmentation is a short digest of Segment, empty for none.
	Segmentation string `json:"segmentation,omitempty"`
}

// Locate returns where a path of the sweep file is.
func (s *Sweep) Locate(path string) string {
	switch home, err := os.UserHomeDir(); {
	case strings.HasPrefix(path, "~/") && err == nil:
		return filepath.Join(home, path[1:])
	case path == "" || IsURL(path) || filepath.IsAbs(path):
		return path
	case IsURL(s.Base):
		return strings.TrimSuffix(s.Base, "/") + "/" + path
	}
	return filepath.Join(s.Base, path)
}

// IsURL reports whether a path is not a local one.
func IsURL(path string) bool { return strings.Contains(path, "://") }

// Dataset returns the data set of that name, or the zero value.
func (s *Sweep) Dataset(name string) Dataset {
	for _, set := range s.Datasets {
		if set.Name == name {
			return set
		}
	}
	return Dataset{}
}
