package catalog

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

func TestAlign(t *testing.T) {
	texts := func(all ...string) array.Strings { return array.NewStrings(all) }
	read := &Catalog{
		IDs: texts("z", "7", "y", "007"), Titles: texts("Z", "Seven", "Y", "Bond"), Series: []uint32{5, 9, 8, 5},
		Genome: Features{texts("p", "q"), sparse.NewCSR([][]uint32{{0}, {0, 1}, {}, {1}}), []float32{1, 2, 3, 4}},
	}
	want := &Catalog{
		IDs: texts("007", "7", "8", "y", "z"), Titles: texts("Bond", "Seven", "", "Y", "Z"), Series: []uint32{0, 1, 2, 3, 0},
		Genome: Features{texts("p", "q"), sparse.NewCSR([][]uint32{{1}, {0, 1}, {}, {}, {0}}), []float32{4, 2, 3, 1}},
	}
	if diff := cmp.Diff(want, read.Align(texts("007", "7", "8"))); diff != "" {
		t.Error(diff)
	}
}
