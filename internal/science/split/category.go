package split

import (
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/param"
)

// inCategory reports which of ids have a category, by its whole name in any letter case.
func inCategory(items *catalog.Catalog, category string, ids array.Strings) ([]bool, error) {
	if items == nil || !items.Genres.Present() {
		return nil, fault.Inputf("filter.category needs genres or categories, and none were read; " +
			"point path at a folder that also holds the movies or business file, and check that this file lists some")
	}
	names := make([]string, items.Genres.Tags.Len())
	for tag := range names {
		names[tag] = items.Genres.Tags.String(uint32(tag))
	}
	matches := func(name string) bool { return strings.EqualFold(name, category) }
	if !slices.ContainsFunc(names, matches) {
		return nil, fault.Inputf("nothing is left after filter.category: no item has %q%s", category, param.Hint(category, names))
	}
	has := make([]bool, ids.Len())
	for item, row := range items.Find(ids) {
		has[item] = row != catalog.Unlisted &&
			slices.ContainsFunc(items.Genres.Rows.Row(row), func(tag uint32) bool { return matches(names[tag]) })
	}
	return has, nil
}
