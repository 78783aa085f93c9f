package blend_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
)

func setting(name string, values ...string) param.Setting {
	return param.Setting{Name: name, Values: modeltest.Cell(registry.Lookup(name), nil, values...).Values}
}

func cell(t rapid.TB, s param.Setting) model.Cell {
	spec, err := registry.Resolve(s, false)
	if err != nil {
		t.Fatal(err)
	}
	return model.Cell{Spec: spec}
}

// plainShortlist takes turns among the parts that nominate.
func plainShortlist(parts []blend.Part, scores []modeltest.Table, user, candidates int) (shortlist []int) {
	for depth := range scores[0][user] {
		for n, part := range parts {
			row := scores[n][user]
			items := make([]int, len(row))
			for item := range items {
				items[item] = item
			}
			slices.SortStableFunc(items, func(a, b int) int { return cmp.Compare(row[b], row[a]) })
			if item := items[depth]; part.Shortlist && !math.IsInf(row[item], -1) && !slices.Contains(shortlist, item) {
				shortlist = append(shortlist, item)
			}
		}
		if len(shortlist) >= candidates {
			return shortlist[:candidates]
		}
	}
	return shortlist
}

func plainBlend(t rapid.TB, g *graph.Graph, parts []blend.Part, popularity float64, candidates int) modeltest.Table {
	var scores []modeltest.Table
	for _, part := range parts {
		scores = append(scores, modeltest.Score(g, cell(t, part.Setting)))
	}
	want := modeltest.NewTable(g)
	for user := range want {
		shortlist := plainShortlist(parts, scores, user, candidates)
		for _, item := range shortlist {
			want[user][item] = popularity * math.Log(float64(g.Items.Degree(uint32(item))))
		}
		for n, part := range parts {
			scored := slices.DeleteFunc(slices.Clone(shortlist), func(item int) bool {
				return math.IsInf(scores[n][user][item], -1) || scores[n][user][item] == 0
			})
			mean := 0.0
			for _, item := range scored {
				mean += math.Abs(scores[n][user][item]) / float64(len(shortlist))
			}
			for _, item := range scored {
				want[user][item] += part.Weight * math.Asinh(2*scores[n][user][item]/mean)
			}
		}
	}
	return want
}

func TestBlendsInOnePassFollowTheFormula(t *testing.T) {
	settings := []param.Setting{
		setting("p3"), setting("p3", "beta=0.6"), setting("ease", "l2=3"), setting("itemknn", "neighbors=2"), setting("popular"),
	}
	drawPart := rapid.Custom(func(t *rapid.T) blend.Part {
		return blend.Part{Setting: rapid.SampledFrom(settings).Draw(t, "part"), Weight: float64(rapid.IntRange(-2, 3).Draw(t, "weight")) / 2}
	})
	rapid.Check(t, func(t *rapid.T) {
		g := modeltest.Random(rapid.Uint64().Draw(t, "graph"), 20, 25, 5)
		candidates, nominators := rapid.IntRange(1, 30).Draw(t, "candidates"), rapid.SliceOfN(drawPart, 1, 3).Draw(t, "nominators")
		for n := range nominators {
			nominators[n].Shortlist = true
		}
		var cells []model.Cell
		var want []modeltest.Table
		for _, popularity := range []float64{0, -0.5} {
			parts := slices.Concat(rapid.SliceOfN(drawPart, 0, 3).Draw(t, "others"), nominators)
			cells = append(cells, cell(t, blend.Setting(parts, popularity, candidates)))
			want = append(want, plainBlend(t, g, parts, popularity, candidates))
		}
		if cells[0].PassKey() != cells[1].PassKey() {
			t.Fatal("blends with one shortlist do not share a pass")
		}
		for n, got := range modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), 7) {
			modeltest.Near(t, got, want[n], 1e-5, 1e-5)
		}
	})
}
