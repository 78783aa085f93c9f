package external

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// transcript is a sink that writes down what it is given.
type transcript []string

func (t *transcript) Common(int, []float32) { *t = append(*t, "common") }

func (t *transcript) User(at int, reach []uint32) {
	*t = append(*t, fmt.Sprint(at, reach, reach == nil))
}

func (t *transcript) Scores(_ int, scores []float32) {
	*t = append(*t, fmt.Sprint(scores))
	clear(scores) // a sink may
}

func TestAFilesRowsBecomeScores(t *testing.T) {
	g := graph.New(sparse.NewCSR([][]uint32{{0}, {1, 2}, {0, 1}}), 3, nil)
	lists := &interaction.Log{
		Users: array.NewStrings([]string{"c", "stranger", "a"}),
		Items: array.NewStrings([]string{"z", "y", "x", "new"}),
		Blocks: []interaction.Block{
			{User: []uint32{2, 0, 1, 2}, Item: []uint32{0, 0, 0, 3}, Score: []float64{-1, 5, 9, 9}},
			{User: []uint32{2, 2, 2, 0}, Item: []uint32{2, 1, 0, 1}, Score: []float64{9, 2, 3, 9}},
		},
	}
	arrays, counts := Match(lists, g, array.NewStrings([]string{"a", "b", "c"}), array.NewStrings([]string{"x", "y", "z"}), false)
	if want := (Counts{Used: 3, UnknownUser: 1, UnknownItem: 1, Seen: 2, Repeated: 1, Unscored: 1}); counts != want {
		t.Errorf("got %+v, want %+v", counts, want)
	}

	spec := model.Spec{Definition: Model, Values: param.Values{"path": "lists.csv"}}
	fit := spec.AllFits()[0]
	pass := model.Pass{Graph: g, Cells: []model.Cell{{Spec: spec}, {Spec: spec}}, Fitted: map[string]array.Set{fit.Key: arrays}}
	var got transcript
	Model.Open(pass)().Score([]graph.History{{User: 0}, {User: 1}, {User: 2}}, &got)
	if want := "[0 [1 2] false [2 3] [2 3] 1 [] false [] [] 2 [2] false [5] [5]]"; fmt.Sprint(got) != want || Path(fit) != "lists.csv" {
		t.Errorf("got %v from %s, want %s", got, Path(fit), want)
	}
}

func TestNarrowingKeepsTheOrderAndTheTies(t *testing.T) {
	var list []scored
	for item, exact := range []float64{-1e300, -1e200, 1e-60, 2e-60, 0.999999991, 0.999999995, 0.999999995, 1, 1e200, math.Inf(1)} {
		list = append(list, scored{item: uint32(item), exact: exact})
	}
	narrow(list)
	for i, s := range list[1:] {
		if cmp.Compare(s.score, list[i].score) != cmp.Compare(s.exact, list[i].exact) || math.IsInf(float64(list[i].score), 0) {
			t.Errorf("%+v follows %+v", s, list[i])
		}
	}
}
