// Package lists writes recommendations for other programs: a row for each listed
// item, or one for each list. Ids keep their bytes.
package lists

import (
	"io"
	"path"
	"strings"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

// List is the items for one user or item, best first.
type List struct {
	Owner  []byte
	Items  []uint32 // positions in Options.ItemIDs
	Scores []float32
	// Filled is how many of the last items come from the fill, and not from the model.
	Filled int
}

// sources are the values of the column source.
var sources = [...]string{"model", "popular"}

// source returns the place in sources of where an item of the list comes from.
func (l *List) source(at int) uint32 {
	if at < len(l.Items)-l.Filled {
		return 0
	}
	return 1
}

// A Writer takes one list after another.
type Writer interface {
	Add(List) error
	// Close ends the file. It does not close the underlying writer.
	Close() error
}

// Options describe a file.
type Options struct {
	ItemIDs array.Strings
	// Similar says that the lists belong to items, which renames the columns.
	Similar bool
	// Nested gives each list one row.
	Nested bool
	// Sources adds the column that tells filled rows from the model's.
	Sources bool
	// Metadata goes into the footer of a Parquet file.
	Metadata map[string]string
}

// names returns those of the columns for a list's owner, items, scores and sources.
func (o Options) names() (owner, item, score, source string) {
	owner, item, score, source = "user", "item", "score", "source"
	if o.Nested {
		item, score, source = "items", "scores", "sources"
	}
	if o.Similar {
		owner, item = "item", "similar"
	}
	return owner, item, score, source
}

// Format begins a file.
type Format func(to io.Writer, options Options) Writer

// FormatOf returns the format of that name or, if name is empty, the one that
// location's extension stands for. nested says that it must hold lists in a row.
func FormatOf(name, location string, nested bool) (Format, error) {
	if name == "" {
		name = strings.TrimPrefix(path.Ext(location), ".")
	}
	switch strings.ToLower(name) {
	case "parquet":
		return newParquet, nil
	case "csv":
		if nested {
			return nil, fault.Inputf("CSV cannot hold a list in a field; write --layout nested to .parquet or .jsonl")
		}
		return newCSV, nil
	case "jsonl", "ndjson", "json":
		return newJSONLines, nil
	}
	return nil, fault.Inputf("%q is not a format for lists; end --out in .parquet, .csv or .jsonl, or name one of those with --format", name)
}
