package ials

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

// withStrengths gives the edges strengths from 1 to 4.
func withStrengths(g *graph.Graph) *graph.Graph {
	for at, item := range g.Users.Edge {
		g.Strength = append(g.Strength, float32(1+(at+int(item))%4))
	}
	return g
}

// edgeWeights returns the weight of each edge in the loss, and 0 for the other pairs.
func edgeWeights(g *graph.Graph, s setting) *mat.Dense {
	w := mat.NewDense(g.Users.Len(), g.Items.Len(), nil)
	for _, h := range g.Histories(nil, modeltest.Everyone(g)...) {
		for n, item := range h.Items {
			w.Set(int(h.User), int(item), math.Pow(float64(h.Strength[n]), s.weighting.Strength))
		}
	}
	return w
}

// normalEquations returns the a and b for which a·x = b at the best vector x of a row of weights.
func normalEquations(s setting, weights []float64, fixed *mat.Dense) (*mat.SymDense, *mat.VecDense) {
	a, b, penalty := mat.NewSymDense(s.factors, nil), mat.NewVecDense(s.factors, nil), 0.0
	for other, w := range weights {
		a.SymRankOne(a, w+s.unobserved, fixed.RowView(other))
		b.AddScaledVec(b, w, fixed.RowView(other))
		penalty += s.reg * (s.unobserved + min(1, math.Ceil(w)))
	}
	for f := range s.factors {
		a.SetSym(f, f, a.At(f, f)+penalty)
	}
	return a, b
}

// improve takes the textbook's conjugate-gradient steps on each row of free.
func improve(s setting, weights mat.Matrix, free, fixed *mat.Dense) {
	for row := range free.RawMatrix().Rows {
		a, b := normalEquations(s, mat.Row(nil, row, weights), fixed)
		x := free.RowView(row).(*mat.VecDense)
		var r, ad mat.VecDense
		r.MulVec(a, x)
		r.SubVec(b, &r)
		d := mat.VecDenseCopyOf(&r)
		for n := 0; n < 3 && mat.Dot(&r, &r) > 1e-30; n++ {
			ad.MulVec(a, d)
			before := mat.Dot(&r, &r)
			x.AddScaledVec(x, before/mat.Dot(d, &ad), d)
			r.AddScaledVec(&r, -before/mat.Dot(d, &ad), &ad)
			d.AddScaledVec(&r, mat.Dot(&r, &r)/before, d)
		}
	}
}

// reference fits the model in float64, from the same first vectors.
func reference(g *graph.Graph, s setting) (users, items *mat.Dense) {
	first := s.firstVectors(g.Users.Len())
	users, items = mat.NewDense(g.Users.Len(), s.factors, nil), mat.NewDense(g.Items.Len(), s.factors, nil)
	users.Apply(func(i, j int, _ float64) float64 { return float64(first.At(i, j)) }, users)
	weights := edgeWeights(g, s)
	for range s.epochs {
		improve(s, weights.T(), items, users)
		improve(s, weights, users, items)
	}
	return users, items
}

// table returns the scores of users, by the plain or the cosine formula.
func table(g *graph.Graph, users, items *mat.Dense, cosine bool) modeltest.Table {
	want := modeltest.NewTable(g)
	for user := range want {
		for item := range want[user] {
			want[user][item] = mat.Dot(users.RowView(user), items.RowView(item))
			if cosine {
				want[user][item] /= mat.Norm(items.RowView(item), 2)
			}
		}
	}
	return want
}

func TestItMatchesADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := withStrengths(modeltest.Random(rapid.Uint64().Draw(t, "graph"), rapid.IntRange(1, 30).Draw(t, "users"),
			rapid.IntRange(1, 70).Draw(t, "items"), rapid.SampledFrom([]int{1, 6, 60}).Draw(t, "most")))
		settings := []string{
			"epochs=2", "reg=0.1",
			fmt.Sprint("factors=", rapid.SampledFrom([]int{1, 5, 20}).Draw(t, "factors")),
			fmt.Sprint("unobserved=", rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "unobserved")),
			fmt.Sprint("strength=", rapid.SampledFrom([]float64{0, 0.5}).Draw(t, "strength")),
		}
		plain, cosine := modeltest.Cell(IALS, nil, settings...), modeltest.Cell(IALS, nil, append(settings, "cosine=true")...)
		if plain.PassKey() != cosine.PassKey() {
			t.Fatal("cosine has a pass of its own")
		}
		got := modeltest.Scores(g, modeltest.Open(g, 2, cosine, plain), 2, 7)
		users, items := reference(g, settingOf(plain.Spec))
		modeltest.Near(t, got[0], table(g, users, items, true), 0, 2e-3)
		modeltest.Near(t, got[1], table(g, users, items, false), 0, 2e-3)
	})
}

// asStrangers hides who the users are.
type asStrangers struct{ model.Scorer }

func (s asStrangers) Score(histories []graph.History, sink model.Sink) {
	histories = slices.Clone(histories)
	for n := range histories {
		histories[n].User = graph.Stranger
	}
	s.Scorer.Score(histories, sink)
}

func TestAStrangerGetsTheBestVectorForTheirItems(t *testing.T) {
	g := withStrengths(modeltest.Random(1, 40, 150, 30))
	cell := modeltest.Cell(IALS, nil, "factors=20", "epochs=2", "reg=0.05", "strength=1")
	s := settingOf(cell.Spec)
	users, items := reference(g, s)
	weights := edgeWeights(g, s)
	for user := range g.Users.Len() {
		if err := users.RowView(user).(*mat.VecDense).SolveVec(normalEquations(s, weights.RawRowView(user), items)); err != nil {
			t.Fatal(err)
		}
	}
	got := modeltest.Scores(g, asStrangers{modeltest.Open(g, 1, cell)}, 1, model.Block)[0]
	modeltest.Near(t, got, table(g, users, items, false), 0, 1e-3)
}

func TestBitsDoNotDependOnThreadsOrProcessor(t *testing.T) {
	g, cell := withStrengths(modeltest.Random(2, 250, 120, 40)), modeltest.Cell(IALS, nil, "factors=20", "epochs=2", "strength=0.5")
	var want array.Set
	vec.OnEachPath(func(path vec.Path) {
		got, err := cell.AllFits()[0].Compute(t.Context(), g, 1+int(path))
		if want == nil {
			want = got
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v differs: %v", path, err)
		}
	})
}

func TestExtremeSettingsGiveFiniteScores(t *testing.T) {
	g := modeltest.Random(3, 12, 9, 3)
	for _, settings := range [][]string{{"reg=0"}, {"reg=0", "unobserved=0"}, {"reg=1000", "unobserved=1000"}} {
		for _, row := range modeltest.Score(g, modeltest.Cell(IALS, nil, append(settings, "cosine=true")...)) {
			if slices.ContainsFunc(row, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
				t.Fatalf("%v gives %v", settings, row)
			}
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	g := modeltest.Random(3, 12, 9, 3)
	g.Strength = slices.Repeat([]float32{1e9}, len(g.Users.Edge))
	if _, err := modeltest.Cell(IALS, nil, "strength=4").AllFits()[0].Compute(t.Context(), g, 1); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v", err)
	}
}
