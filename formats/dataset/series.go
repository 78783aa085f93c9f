package dataset

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/meander/meander/formats/bundle"
	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
)

// readSeries reads rows of an item and its series, if there is a path. An item
// with an empty series is in none.
func (it *items) readSeries(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	names := map[string]string{} // by id
	scan := func(t *table.Table, taken *columns, report *File) (table.Tally, error) {
		return t.Scan(ctx, 1, taken.present(), func(_ int, b *table.Batch) error {
			addSeries(names, b, report)
			return nil
		})
	}
	return withFile(ctx, path, []string{"series.*"}, func(parts []bundle.File) (err error) {
		files := make([]File, len(parts))
		for i, part := range parts {
			if files[i], err = readFile(part, series, interaction.Dialect{}, table.Options{}, scan); err != nil {
				return err
			}
		}
		if len(names) == 0 {
			return fault.Inputf("%s puts no item into a series; give it rows of an item and a series, or leave it out", path)
		}
		ids := slices.Sorted(maps.Keys(names))
		for i, item := range it.join(array.NewStrings(ids), files...) {
			it.series[item] = names[ids[i]]
		}
		return nil
	})
}

func addSeries(names map[string]string, b *table.Batch, report *File) {
	for row := range b.Len {
		name, id := string(b.Text(1, row)), b.Text(0, row)
		if checkID(b, row, "item", id); b.Rejected[row] || name == "" {
			continue
		}
		if other, listed := names[string(id)]; listed && other != name {
			b.Reject(row, "item %s is in the series %s and also in %s", table.Quote(id), table.Quote(other), table.Quote(name))
		}
		if names[string(id)] = name; len(report.Preview) < previewRows {
			report.Preview = append(report.Preview, fmt.Sprintf("item %s, series %s", table.Quote(id), table.Quote(name)))
		}
	}
}
