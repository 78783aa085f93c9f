package slim

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

// regress returns each item's weights, by coordinate descent on the dense Gram
// matrix until nothing moves.
func regress(g *graph.Graph, l1, l2 float64) [][]float64 {
	n := g.Items.Len()
	gram, weights := make([][]float64, n), make([][]float64, n)
	for a := range gram {
		gram[a], weights[a] = make([]float64, n), make([]float64, n)
		for _, user := range g.Items.Row(uint32(a)) {
			for _, b := range g.Users.Row(user) {
				gram[a][b]++
			}
		}
	}
	for i, w := range weights {
		for moved := 1.0; moved > 1e-7; {
			moved = 0
			for a := range w {
				pull := gram[a][i] - l1 - l2*w[a]
				for b := range w {
					pull -= gram[a][b] * w[b]
				}
				if next := max(0, w[a]+pull/(gram[a][a]+l2)); a != i {
					moved, w[a] = max(moved, math.Abs(next-w[a])), next
				}
			}
		}
	}
	return weights
}

func TestSLIMMatchesADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := modeltest.Random(rapid.Uint64().Draw(t, "graph"), rapid.IntRange(1, 70).Draw(t, "users"),
			rapid.IntRange(1, 40).Draw(t, "items"), rapid.SampledFrom([]int{1, 2, 6, 30}).Draw(t, "most"))
		l1, l2 := rapid.SampledFrom([]float64{0, 0.5, 2}).Draw(t, "l1"), rapid.SampledFrom([]float64{3, 30, 500}).Draw(t, "l2")
		got := modeltest.Score(g, modeltest.Cell(SLIM, nil, fmt.Sprint("l1=", l1), fmt.Sprint("l2=", l2), "recency=4"))
		for i, w := range regress(g, l1, l2) {
			for user, h := range g.Histories(nil, modeltest.Everyone(g)...) {
				want := 0.0
				for n, a := range h.Items {
					want += w[a] * math.Pow(0.5, float64(h.Age[n])/4)
				}
				if score := max(0, got[user][i]); math.Abs(score-want) > 2e-4 {
					t.Fatalf("user %d, item %d: got %g, want %g", user, i, score, want)
				}
			}
		}
	})
}

func TestOnlyTheLargestWeightsAreKept(t *testing.T) {
	// Item 0 goes with item 1 twice and with item 2 once. The last user has item 2 alone.
	g := modeltest.Graph([][]uint32{{0, 1}, {0, 1}, {0, 2}, {1}, {2}})
	for neighbors, reached := range map[string]bool{"1": false, "2": true} {
		scores := modeltest.Score(g, modeltest.Cell(SLIM, nil, "l1=0", "neighbors="+neighbors))
		if scores[3][0] <= 0 || scores[4][0] > 0 != reached {
			t.Errorf("with %s neighbours, item 0 scores %g and %g", neighbors, scores[3][0], scores[4][0])
		}
	}
}

func TestRangesJoinToTheWholeFit(t *testing.T) {
	g, fit := modeltest.Random(1, 400, 70, 2), settings{0, 5, 100}.regressions()
	want, err := fit.Compute(t.Context(), g, 2)
	if err != nil {
		t.Fatal(err)
	}
	var counts, others []uint32
	var weights []float32
	for row := range fit.Rows(g) {
		work := fit.Whole(g, 1)
		work.From, work.To = row, row+1
		part, err := fit.Run(t.Context(), work)
		if err != nil {
			t.Fatal(err)
		}
		counts, others = append(counts, array.Get[uint32](part, "counts")...), append(others, array.Get[uint32](part, "others")...)
		weights = append(weights, array.Get[float32](part, "weights")...)
	}
	if got := (array.Set{"counts": counts, "others": others, "weights": weights}); len(weights) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
