package dataset

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// This file reads a given split from a column. The table is read once for each part.

// partNamed returns the part of a split that a value names, or else split.Outside.
func partNamed(value []byte) split.Part {
	switch string(bytes.ToLower(value)) {
	case "train", "training", "trn":
		return split.Train
	case "valid", "validation", "val", "dev":
		return split.Validation
	case "test", "testing", "tst", "holdout", "eval":
		return split.Test
	}
	return split.Outside
}

// findSplit takes a column whose first values name parts of a split, whatever its name.
func (c *columns) findSplit() {
	found := c.free(func(column int) bool {
		return column < c.table.Stored && c.share(column, func(text string) bool { return partNamed([]byte(text)) != split.Outside }) > 0.5
	})
	if c.at[splitPart] == undecided && len(found) > 0 {
		c.at[splitPart] = found[max(0, slices.IndexFunc(found, func(column int) bool { return c.distinct(column) > 1 }))]
	}
}

// keepPart notes the parts that a batch has, and leaves out the rows of all but the schema's.
func (s *tableScan) keepPart(b *table.Batch) {
	var rows [split.Outside + 1]int64
	before := b.Rejects
	for row := range b.Len {
		if part := partNamed(b.Text(splitPart, row)); !b.Rejected[row] {
			if rows[part]++; part != s.schema.keeps {
				b.Drop(row)
			}
		}
	}
	for part, n := range rows {
		s.partRows[part].Add(n)
	}
	s.otherRows.Add(int64(b.Rejects - before))
}

func (r *logReader) hasPart(part split.Part) bool { return r.partRows[part].Load() > 0 }

// checkSplit reports whether the whole of the split's column is a split, and asks if it is only nearly one.
func (r *logReader) checkSplit() (bool, error) {
	c := r.first
	if r.hasPart(split.Train) && r.hasPart(split.Test) && !r.hasPart(split.Outside) {
		return true, nil
	}
	if c.given["split"] == "" && (!r.hasPart(split.Train) || !r.hasPart(split.Test) && !r.hasPart(split.Validation)) {
		return false, nil // such as train and bus, or dev and test
	}
	doubt := fmt.Errorf("%s: %s looks like a given split, but that needs train and test rows, and no others but validation rows (split: none pools them all)",
		c.table.Path, c.spell(c.at[splitPart]))
	c.at[splitPart], c.given = absent, withColumn(r.dialect, "split", interaction.NoColumn).Columns
	return false, c.ask(doubt, c.suggestion())
}
