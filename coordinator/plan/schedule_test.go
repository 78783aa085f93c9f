package plan

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/test/testenv"
)

func TestCuts(t *testing.T) {
	if got := (work{upTo: []float64{0, 30, 40}, users: 60}).cuts(4); !slices.Equal(got, []int{0, 10, 20, 30, 60}) {
		t.Errorf("costly users get the cuts %v", got)
	}
	testenv.Property(t, func(t *rapid.T) {
		w := work{upTo: []float64{0}}
		for _, cost := range rapid.SliceOfN(rapid.Float64Range(1, 1e12), 1, 20).Draw(t, "costs") {
			w.upTo = append(w.upTo, w.total()+cost)
		}
		w.users = len(w.upTo) - 1 + rapid.IntRange(0, 100).Draw(t, "more users")
		shards := rapid.IntRange(1, 150).Draw(t, "shards")
		cuts := w.cuts(shards)
		if !slices.IsSorted(cuts) || len(slices.Compact(cuts)) != 1+min(shards, w.users) || cuts[0] != 0 || cuts[len(cuts)-1] != w.users {
			t.Fatal(cuts)
		}
	})
}
