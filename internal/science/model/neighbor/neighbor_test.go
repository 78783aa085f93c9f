package neighbor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/modeltest"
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

// byItems scores each user by the sum of the rows of their items.
func (m dense) byItems(g *graph.Graph) modeltest.Table {
	table := modeltest.NewTable(g)
	for _, user := range modeltest.Everyone(g) {
		for _, a := range g.Users.Row(user) {
			for i, weight := range m[a] {
				if weight > 0 {
					table.Add(user, uint32(i), weight)
				}
			}
		}
	}
	return table
}

func TestKNNMatchesADenseReference(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g, keep, shrink := modeltest.Draw(t), rapid.IntRange(1, 30).Draw(t, "neighbors"), rapid.IntRange(0, 2).Draw(t, "shrink")
		settings := []string{fmt.Sprint("neighbors=", keep), fmt.Sprint("shrink=", shrink)}
		nearest := func(rows sparse.CSR) dense {
			m := overlap(rows, func(a, b, _ uint32) float64 {
				return 1 / (math.Sqrt(float64(rows.Degree(a)*rows.Degree(b))) + float64(shrink))
			})
			m.prune(keep)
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

func TestRP3BetaMatchesADenseReference(t *testing.T) {
	compared := 0
	for seed := range uint64(20) {
		g, normalize := modeltest.Random(seed, 200, 25, 20), seed%2 == 0
		w := overlap(g.Items, func(a, i, v uint32) float64 {
			return math.Pow(float64(g.Items.Degree(a)*g.Users.Degree(v)), -1.3) * math.Pow(float64(g.Items.Degree(i)), -0.4)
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
		cell := modeltest.Cell(RP3Beta, nil, "neighbors=6", "alpha=1.3", "beta=0.4", fmt.Sprint("normalize=", normalize))
		modeltest.Near(t, modeltest.Score(g, cell), columns.transposed().byItems(g), 1e-5, 0)
		compared++
	}
	if compared < 15 {
		t.Errorf("only %d graphs were free of near ties", compared)
	}
}
