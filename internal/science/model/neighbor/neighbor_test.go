package neighbor

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/rank"
	"github.com/meander/meander/test/testenv"
)

type dense [][]float64

// overlap returns, for two different rows, the sum of weight over their shared columns.
func overlap(rows sparse.CSR, weight func(a, b, column uint32) float64) dense {
	m := make(dense, rows.Len())
	for a := range uint32(len(m)) {
		m[a] = make([]float64, len(m))
		for b := range uint32(len(m)) {
			for _, column := range rows.Row(a) {
				if a != b && slices.Contains(rows.Row(b), column) {
					m[a][b] += weight(a, b, column)
				}
			}
		}
	}
	return m
}

// prune zeroes all but the keep greatest of each row. It reports whether a row
// was cut between two weights so close that rounding may decide.
func (m dense) prune(keep int) (tight bool) {
	for _, row := range m {
		order := make([]int, len(row))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(float32(row[b]), float32(row[a])) })
		if keep < len(row) {
			tight = tight || row[order[keep]] > row[order[keep-1]]*(1-1e-5)
			for _, i := range order[keep:] {
				row[i] = 0
			}
		}
	}
	return tight
}

func (m dense) transposed() dense {
	t := make(dense, len(m))
	for i := range t {
		for j := range m {
			t[i] = append(t[i], m[j][i])
		}
	}
	return t
}

// byItems scores each user by the sum of the rows of their items, each of which
// counts half as much for every three items that came later.
func (m dense) byItems(g *graph.Graph) modeltest.Table {
	table := modeltest.NewTable(g)
	for _, h := range g.Histories(nil, modeltest.Everyone(g)...) {
		for n, a := range h.Items {
			for i, weight := range m[a] {
				if weight > 0 {
					table.Add(h.User, uint32(i), weight*math.Pow(0.5, float64(h.Age[n])/3))
				}
			}
		}
	}
	return table
}

func TestKNNMatchesADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g, keep, shrink := modeltest.Draw(t), rapid.IntRange(1, 120).Draw(t, "neighbors"), rapid.IntRange(0, 2).Draw(t, "shrink")
		power := rapid.SampledFrom([]float64{1, 0, 0.5, 3}).Draw(t, "power")
		settings := []string{fmt.Sprint("neighbors=", keep), fmt.Sprint("shrink=", shrink), fmt.Sprint("power=", power), "recency=3"}
		nearest := func(rows sparse.CSR) dense {
			m := overlap(rows, func(a, b, _ uint32) float64 {
				return 1 / (math.Sqrt(float64(rows.Degree(a)*rows.Degree(b))) + float64(shrink))
			})
			m.prune(keep)
			for _, row := range m {
				for i, similarity := range row {
					if similarity > 0 {
						row[i] = math.Pow(similarity, power)
					}
				}
			}
			return m
		}
		modeltest.Near(t, modeltest.Score(g, modeltest.Cell(ItemKNN, nil, settings...)), nearest(g.Items).transposed().byItems(g), 1e-5, 0)

		want := modeltest.NewTable(g)
		for user, row := range nearest(g.Users) {
			for other, similarity := range row {
				for _, item := range g.Users.Row(uint32(other)) {
					if similarity > 0 {
						want.Add(uint32(user), item, similarity)
					}
				}
			}
		}
		modeltest.Near(t, modeltest.Score(g, modeltest.Cell(UserKNN, nil, settings...)), want, 1e-5, 0)
	})
}

func TestKNNSharesItsWorkAcrossNeighborsAndPower(t *testing.T) {
	few, many := []string{"neighbors=3", "power=2", "recency=4"}, []string{"neighbors=80"}
	if a, b := modeltest.Cell(ItemKNN, nil, few...), modeltest.Cell(ItemKNN, nil, many...); a.AllFits()[0].Key != b.AllFits()[0].Key {
		t.Error("itemknn has two fits")
	}
	g, cells := modeltest.Random(1, 150, 60, 9), []model.Cell{modeltest.Cell(UserKNN, nil, few...), modeltest.Cell(UserKNN, nil, many...)}
	if cells[0].PassKey() != cells[1].PassKey() {
		t.Error("userknn has two passes")
	}
	for n, got := range modeltest.Scores(g, modeltest.Open(g, 1, cells...), len(cells), model.Block) {
		modeltest.Near(t, got, modeltest.Score(g, cells[n]), 0, 0)
	}
}

func TestCrowdsAreCutShortAndLoseNoNeighbor(t *testing.T) {
	const items, keep = 600, 2
	random, rows := rand.New(rand.NewPCG(1, 2)), make([][]uint32, 200)
	for user := range rows {
		length := 1 + random.IntN(8)
		if user < 3 {
			length = items >> user
		}
		for _, item := range random.Perm(items)[:length] {
			rows[user] = append(rows[user], uint32(item))
		}
	}
	g := modeltest.Graph(rows)
	ones, appeal := slices.Repeat([]float32{1}, len(rows)), g.Items.ByDegree(func(pop float64) float64 { return 1 / pop })
	cut, whole := newOverlaps(g.Users, ones, appeal, keep), newOverlaps(g.Users, ones, appeal, items)
	nearest := func(o *Overlaps, item uint32) (best []uint32, read int) {
		others, shared := o.With(sparse.NewSum(items), g.Items.Row(item))
		for n, other := range others {
			if shared[n] *= appeal[other]; other == item {
				shared[n] = model.None
			}
		}
		best, _ = new(rank.Top).Best(others, shared, keep)
		return best, len(others)
	}
	for item := range uint32(items) {
		got, read := nearest(cut, item)
		if want, _ := nearest(whole, item); !slices.Equal(got, want) || read > items/6 {
			t.Fatalf("item %d: got %v from %d items, want %v", item, got, read, want)
		}
	}
}

func TestRP3BetaMatchesADenseReference(t *testing.T) {
	compared := 0
	for seed := range uint64(20) {
		g, normalize := modeltest.Random(seed, 200, 25, 20), seed%2 == 0
		beta := []float64{0.4, -0.5, 0.9}[seed%3]
		w := overlap(g.Items, func(a, i, v uint32) float64 {
			return math.Pow(float64(g.Items.Degree(a)*g.Users.Degree(v)), -1.3) * math.Pow(float64(g.Items.Degree(i)), -beta)
		})
		tight := w.prune(6)
		for _, row := range w {
			total := 0.0
			for _, weight := range row {
				total += weight
			}
			for i := range row {
				if normalize {
					row[i] /= total
				}
			}
		}
		columns := w.transposed()
		if columns.prune(6) || tight {
			continue
		}
		cell := modeltest.Cell(RP3Beta, nil, "neighbors=6", "alpha=1.3", fmt.Sprint("beta=", beta), "recency=3", fmt.Sprint("normalize=", normalize))
		modeltest.Near(t, modeltest.Score(g, cell), columns.transposed().byItems(g), 1e-5, 0)
		compared++
	}
	if compared < 15 {
		t.Errorf("only %d graphs were free of near ties", compared)
	}
}

// Row r shares k columns with row 0 and has k²·d in all, so every similarity is the
// same. In float32 they would differ in the last bit.
func TestEqualCosinesTieToTheLowerRow(t *testing.T) {
	const own, keep = 7, 5
	for d := 2; d < 12; d++ {
		rows := make([][]uint32, 300)
		rows[0] = []uint32{0, 1, 2, 3, 4, 5, 6}
		for r := 1; r < len(rows); r++ {
			k := 1 + r%own
			rows[r] = slices.Clone(rows[0][:k])
			for column := range uint32(k*k*d - k) {
				rows[r] = append(rows[r], own+column)
			}
		}
		c := sparse.NewCSR(rows)
		columns, _ := c.Transpose(own+own*own*d, nil)
		spec := model.Spec{Values: param.Values{"neighbors": "5", "shrink": "0"}}
		nearest := newCosine(spec, c, columns).nearest(newSearcher(len(rows)), 0, rows[0], keep)
		if !slices.Equal(nearest.Items, []uint32{1, 2, 3, 4, 5}) {
			t.Errorf("with d = %d, the nearest are %v", d, nearest.Items)
		}
	}
}
