package ease

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/meander/meander/internal/science/model/modeltest"
)

func TestEASEMatchesGonumsInverse(t *testing.T) {
	for _, items := range []int{1, 17, size, size + 1, 3*size + 20} {
		for _, l2 := range []float64{0.01, 250} {
			g := modeltest.Random(uint64(items), 130, items, 50)
			a := mat.NewDense(g.Users.Len(), items, nil)
			for _, user := range modeltest.Everyone(g) {
				for _, item := range g.Users.Row(user) {
					a.Set(int(user), int(item), 1)
				}
			}
			var p, b, scores mat.Dense
			p.Mul(a.T(), a)
			for i := range items {
				p.Set(i, i, p.At(i, i)+l2)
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
			scores.Mul(a, &b)

			want := modeltest.NewTable(g)
			for user := range want {
				mat.Row(want[user], user, &scores)
			}
			modeltest.Near(t, modeltest.Score(g, modeltest.Cell(EASE, nil, fmt.Sprint("l2=", l2))), want, 0, 1e-5)
		}
	}
}
