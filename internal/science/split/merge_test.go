package split

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/test/testenv"
)

func TestMergeSort(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 200).Draw(t, "n")
		keys := rapid.SliceOfNDistinct(rapid.Uint64(), n, n, rapid.ID).Draw(t, "keys")
		got, want := slices.Clone(keys), slices.Sorted(slices.Values(keys))
		if mergeSort(got, keys); !slices.Equal(got, want) {
			t.Fatal(got)
		}
	})
}
