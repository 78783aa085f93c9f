package filter

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

// reference computes the filters as they are defined, with dense matrices in float64.
type reference struct {
	g       *graph.Graph
	x, p, v *mat.Dense
	values  []float64
}

func newReference(g *graph.Graph, userPower, itemPower, recency float64) *reference {
	users, items := g.Users.Len(), g.Items.Len()
	r, n := &reference{g: g, x: mat.NewDense(users, items, nil), v: new(mat.Dense)}, mat.NewDense(users, items, nil)
	for user, h := range g.Histories(nil, modeltest.Everyone(g)...) {
		for at, item := range h.Items {
			r.x.Set(user, int(item), math.Pow(0.5, float64(h.Age[at])/recency))
			n.Set(user, int(item), math.Pow(float64(len(h.Items)), -userPower)*math.Pow(float64(g.Items.Degree(item)), -itemPower))
		}
	}
	var svd mat.SVD
	svd.Factorize(n, mat.SVDThin)
	svd.VTo(r.v)
	r.p, r.values = product(n.T(), n), svd.Values(nil)[:svd.Rank(1e-9)]
	return r
}

// cut keeps the least number of factors, from wanted up, that does not part equal
// values, and returns it.
func (r *reference) cut(wanted int) int {
	for wanted > 0 && wanted < len(r.values) && r.values[wanted] > 0.997*r.values[wanted-1] {
		wanted++
	}
	r.v.Apply(func(_, k int, x float64) float64 {
		if k >= min(wanted, len(r.values)) {
			return 0
		}
		return x
	}, r.v)
	return wanted
}

func product(first mat.Matrix, rest ...mat.Matrix) *mat.Dense {
	m := mat.DenseCopyOf(first)
	for _, factor := range rest {
		next := new(mat.Dense)
		next.Mul(m, factor)
		m = next
	}
	return m
}

// mix returns a·x + b·y.
func mix(a float64, x mat.Matrix, b float64, y mat.Matrix) *mat.Dense {
	m := new(mat.Dense)
	m.Apply(func(i, j int, value float64) float64 { return a*value + b*y.At(i, j) }, x)
	return m
}

func (r *reference) diagonal(of func(item int) float64) mat.Matrix {
	d := mat.NewDiagDense(r.g.Items.Len(), nil)
	for item := range r.g.Items.Len() {
		d.SetDiag(item, of(item))
	}
	return d
}

func (r *reference) pop(e float64) mat.Matrix {
	return r.diagonal(func(item int) float64 { return math.Pow(float64(r.g.Items.Degree(uint32(item))), e) })
}

func (r *reference) xL(e float64) *mat.Dense { return product(r.x, r.pop(-e), r.v, r.v.T(), r.pop(e)) }

func (r *reference) gfcf(low float64) *mat.Dense { return mix(1, product(r.x, r.p), low, r.xL(0.5)) }

func (r *reference) bspm(low, residual, sharpen float64, order int) *mat.Dense {
	term := r.gfcf(low)
	sum := mix(residual, product(r.x, r.p), 1, term)
	for k := 1; k <= order; k++ {
		term = mix(-sharpen/float64(k), product(term, r.p), 0, term)
		sum = mix(1, sum, 1, term)
	}
	return sum
}

func (r *reference) chebycf(low, flatness, shift float64, order int) *mat.Dense {
	m, nodes := mix(1, r.pop(0), -2, r.p), float64(order+1)
	term := product(r.x, r.pop(-shift))
	sum, next := mix(0, term, 0, term), product(term, m)
	for k := range order + 1 {
		c := 0.0
		for j := range order + 1 {
			z := -math.Cos(float64(j) * math.Pi / float64(order))
			c += (0.5 - math.Copysign(math.Pow(math.Abs(z), flatness), z)/2) * math.Cos(float64(k)*(nodes-0.5-float64(j))*math.Pi/nodes)
		}
		sum = mix(1, sum, c*float64(1+min(k, 1))/nodes, term)
		term, next = next, mix(2, product(next, m), -1, term)
	}
	return mix(1, product(sum, r.pop(shift)), low, r.xL(shift))
}

func (r *reference) check(t rapid.TB, want *mat.Dense, def *model.Definition, settings ...string) {
	t.Helper()
	table := modeltest.NewTable(r.g)
	for user := range table {
		table[user] = want.RawRowView(user)
	}
	modeltest.Near(t, modeltest.Score(r.g, modeltest.Cell(def, nil, settings...)), table, 1e-3, 1e-3)
}

// drawGraph returns up to three separate copies of a graph, so that every singular
// value repeats, beside a few lone edges.
func drawGraph(t *rapid.T) *graph.Graph {
	one := modeltest.Random(rapid.Uint64().Draw(t, "graph"), rapid.SampledFrom([]int{1, 5, 30, 45}).Draw(t, "users"),
		rapid.SampledFrom([]int{1, 7, 28, 40}).Draw(t, "items"), rapid.SampledFrom([]int{1, 2, 6, 60}).Draw(t, "most"))
	var rows [][]uint32
	first := uint32(0)
	for range rapid.IntRange(1, 3).Draw(t, "copies") {
		for _, user := range modeltest.Everyone(one) {
			row := slices.Clone(one.Users.Row(user))
			for at := range row {
				row[at] += first
			}
			rows = append(rows, row)
		}
		first += uint32(one.Items.Len())
	}
	for lone := range uint32(rapid.IntRange(0, 3).Draw(t, "lone")) {
		rows = append(rows, []uint32{first + lone})
	}
	return modeltest.Graph(rows)
}

var someFactors = rapid.SampledFrom([]int{1, 3, 12, 20, 29, 50, 300})

func TestFiltersMatchADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r, order := newReference(drawGraph(t), 0.5, 0.5, 7), rapid.IntRange(0, 5).Draw(t, "order")
		wanted := someFactors.Draw(t, "factors") * min(1, rapid.IntRange(0, 5).Draw(t, "any"))
		common := []string{fmt.Sprint("factors=", r.cut(wanted)), "low=0.7", "recency=7", "sharpen=2", "residual=0.5", "flatness=2.5", "shift=0.3"}
		switch rapid.IntRange(0, 2).Draw(t, "model") {
		case 0:
			r.check(t, r.gfcf(0.7), GFCF, common...)
		case 1:
			r.check(t, r.bspm(0.7, 0.5, 2, order), BSPM, append(common, fmt.Sprint("order=", order))...)
		default:
			r.check(t, r.chebycf(0.7, 2.5, 0.3, 2*order+1), ChebyCF, append(common, fmt.Sprint("order=", 2*order+1))...)
		}
	})
}

func TestSVDMatchesADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		power := rapid.SampledFrom([]float64{0, 0.2, 0.5, 1})
		userPower, itemPower := power.Draw(t, "user_power"), power.Draw(t, "item_power")
		r := newReference(drawGraph(t), userPower, itemPower, math.Inf(1))
		factors := fmt.Sprint("factors=", r.cut(someFactors.Draw(t, "factors")))
		r.check(t, r.xL(itemPower), Truncated, factors, fmt.Sprint("user_power=", userPower), fmt.Sprint("item_power=", itemPower))
	})
}

func TestCosineDividesByTheLengthOfTheItemsRow(t *testing.T) {
	r := newReference(modeltest.Random(1, 120, 90, 20), 0.5, 0.5, math.Inf(1))
	factors := fmt.Sprint("factors=", r.cut(10))
	inverse := r.diagonal(func(item int) float64 { return 1 / mat.Norm(r.v.RowView(item), 2) })
	r.check(t, product(r.x, r.pop(-0.5), r.v, r.v.T(), inverse), Truncated, factors, "cosine=true")
}

func TestChebyCFHasItsAuthorsCoefficients(t *testing.T) {
	if c := plateau(1.5, 8); math.Abs(c[1]+0.4927) > 5e-5 || math.Abs(c[3]+0.0325) > 5e-5 {
		t.Errorf("got %v", c)
	}
}

func TestCoefficientsShareAPassAndNoBitDependsOnItOrTheProcessor(t *testing.T) {
	g := modeltest.Random(2, 90, 100, 12)
	cells := []model.Cell{
		modeltest.Cell(BSPM, nil, "factors=8"),
		modeltest.Cell(BSPM, nil, "factors=8", "low=1", "sharpen=0.4", "residual=0"),
		modeltest.Cell(BSPM, nil, "factors=8", "sharpen=2"),
	}
	if cells[0].PassKey() != cells[1].PassKey() || cells[0].AllFits()[0].Key != modeltest.Cell(Truncated, nil, "factors=32").AllFits()[0].Key {
		t.Error("the cells do not share their work")
	}
	want := []modeltest.Table{modeltest.Score(g, cells[0]), modeltest.Score(g, cells[1]), modeltest.Score(g, cells[2])}
	vec.OnEachPath(func(vec.Path) {
		for n, got := range modeltest.Scores(g, modeltest.Open(g, 3, cells...), len(cells), 37) {
			modeltest.Near(t, got, want[n], 0, 0)
		}
	})
}

func TestRoomIsWhatAScorerTakes(t *testing.T) {
	g := modeltest.Random(1, 1500, 3000, 20)
	for _, def := range []*model.Definition{GFCF, BSPM, ChebyCF, Truncated} {
		cell := modeltest.Cell(def, nil, "factors=8")
		s := modeltest.Open(g, 1, cell).(*scorer)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.newScorer()
		runtime.ReadMemStats(&after)
		if took, room := float64(after.TotalAlloc-before.TotalAlloc), float64(cell.AllRoom(g)); math.Abs(took-room) > room/10 {
			t.Errorf("%s takes %v bytes, and estimates %v", def.Name, took, room)
		}
	}
}
