// Package lists writes recommendations for other programs: a row for each listed
// item, with its user, rank from 1, item and score. Ids keep their bytes.
package lists

import (
	"io"
	"path"
	"strings"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

// A Writer takes one user's list after another. Users and items are positions in
// the ids that it was made with.
type Writer interface {
	Add(user uint32, items []uint32, scores []float32) error
	// Close ends the file. It does not close the underlying writer.
	Close() error
}

// Format begins a file.
type Format func(to io.Writer, userIDs, itemIDs array.Strings) Writer

// FormatOf returns the format of that name or, if name is empty, the one that
// location's extension stands for.
func FormatOf(name, location string) (Format, error) {
	if name == "" {
		name = strings.TrimPrefix(path.Ext(location), ".")
	}
	switch strings.ToLower(name) {
	case "parquet":
		return newParquet, nil
	case "csv":
		return newCSV, nil
	case "jsonl", "ndjson", "json":
		return newJSONLines, nil
	}
	return nil, fault.Inputf("%q is not a format for lists; end --out in .parquet, .csv or .jsonl, or name one of those with --format", name)
}
