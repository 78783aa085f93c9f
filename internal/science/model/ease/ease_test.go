package ease

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
)

// histories returns the graph as a matrix, with each edge's weight.
func histories(g *graph.Graph, w model.Weighting) *mat.Dense {
	x := mat.NewDense(g.Users.Len(), g.Items.Len(), nil)
	for _, h := range g.Histories(nil, modeltest.Everyone(g)...) {
		for n, item := range h.Items {
			weight := 1.0
			if !w.Uniform() {
				weight = math.Pow(float64(h.Strength[n]), w.Strength) * math.Pow(0.5, float64(h.Age[n])/w.Recency)
			}
			x.Set(int(h.User), int(item), weight)
		}
	}
	return x
}

// reference scores with gonum's inverse.
func reference(t *testing.T, g *graph.Graph, cell model.Cell) modeltest.Table {
	var p, b, scores mat.Dense
	a := histories(g, model.Weighting{})
	p.Mul(a.T(), a)
	for i := range g.Items.Len() {
		p.Set(i, i, p.At(i, i)+cell.Values.Float("l2"))
	}
	if err := p.Inverse(&p); err != nil {
		t.Fatal(err)
	}
	b.Apply(func(row, column int, x float64) float64 {
		if row == column {
			return 0
		}
		return -x / p.At(column, column)
	}, &p)
	scores.Mul(histories(g, cell.Weighting()), &b)
	want := modeltest.NewTable(g)
	for user := range want {
		mat.Row(want[user], user, &scores)
	}
	return want
}

func TestEASEMatchesGonumsInverse(t *testing.T) {
	for _, items := range []int{1, 17, tile, tile + 1, 2*tile + 70} {
		g := modeltest.Random(uint64(items), 130, items, 50)
		for at := range g.Users.Edge {
			g.Strength = append(g.Strength, float32(1+at%3))
		}
		least := 0.001 // becomes about the least l2 that is solved in float32
		for !ridge(least).single(g) {
			least *= 1.1
		}
		for l2, tolerance := range map[float64]float64{0.001: 1e-5, least: 3e-4, 250: 1e-5} {
			plain := modeltest.Cell(EASE, nil, fmt.Sprint("l2=", l2))
			weighted := modeltest.Cell(EASE, nil, fmt.Sprint("l2=", l2), "recency=3", "strength=0.5")
			if plain.PassKey() != weighted.PassKey() {
				t.Fatal("a weighting has a pass of its own")
			}
			cells := []model.Cell{plain, weighted, plain}
			for n, got := range modeltest.Scores(g, modeltest.Open(g, 2, cells...), len(cells), model.Block) {
				modeltest.Near(t, got, reference(t, g, cells[n]), 0, tolerance)
			}
		}
	}
}

func TestCountsBeyond16Bits(t *testing.T) {
	g := modeltest.Graph(append(slices.Repeat([][]uint32{{0, 1}}, 1<<16), []uint32{1, 2}))
	arrays, err := gramFit.Compute(t.Context(), g, 2)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]float64, 6)
	readShared(got, arrays, 0, 0)
	if want := []float64{1 << 16, 1 << 16, 1<<16 + 1, 0, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBitsDoNotDependOnThreadsOrProcessor(t *testing.T) {
	g := modeltest.Random(1, 100, tile+20, 30)
	for _, l2 := range []string{"l2=0.001", "l2=250"} {
		var want array.Set
		vec.OnEachPath(func(path vec.Path) {
			got, err := modeltest.Cell(EASE, nil, l2).AllFits()[0].Compute(t.Context(), g, 1+int(path))
			if want == nil {
				want = got
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s differs on %v: %v", l2, path, err)
			}
		})
	}
}
