package svd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/meander/meander/internal/numeric/sparse"
)

// shapes have more rows and columns than the basis has vectors, so that it is iterated.
func shapes() map[string][][]uint32 {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(rows, columns, most int) (drawn [][]uint32) {
		for r := range max(rows, columns) {
			if r < rows {
				drawn = append(drawn, nil)
				for range random.IntN(most) {
					drawn[r] = append(drawn[r], uint32(random.IntN(1+random.IntN(columns))))
				}
			}
			drawn[r%rows] = append(drawn[r%rows], uint32(r%columns))
		}
		return drawn
	}
	apart := func(parts ...[][]uint32) (joined [][]uint32) {
		first := uint32(0)
		for _, part := range parts {
			for _, row := range part {
				joined = append(joined, nil)
				for _, column := range row {
					joined[len(joined)-1] = append(joined[len(joined)-1], first+column)
				}
			}
			first += 1 + slices.Max(slices.Concat(part...))
		}
		return joined
	}
	part := draw(12, 10, 5)
	return map[string][][]uint32{
		"tall":                          draw(260, 130, 12),
		"wide":                          draw(130, 260, 12),
		"nearly full":                   draw(150, 120, 900),
		"of rank 5":                     slices.Repeat(draw(5, 140, 90), 30),
		"of rank 1":                     slices.Repeat(draw(1, 100, 2), 120),
		"each value sixteen times":      apart(slices.Repeat([][][]uint32{part}, 16)...),
		"more parts than basis vectors": apart(append(slices.Repeat([][][]uint32{{{0}}}, 90), draw(90, 80, 9))...),
	}
}

func TestTopFindsWhatADenseSVDDoes(t *testing.T) {
	const rank = 32
	for name, rows := range shapes() {
		for r := range rows {
			rows[r] = slices.Compact(slices.Sorted(slices.Values(rows[r])))
		}
		a := Matrix{Rows: sparse.NewCSR(rows)}
		a.Columns, _ = a.Rows.Transpose(int(slices.Max(a.Rows.Edge))+1, nil)
		for _, power := range []float64{0, -0.5} {
			scale := func(degree float64) float64 { return math.Pow(degree, power) }
			a.RowScale, a.ColumnScale = a.Rows.ByDegree(scale), a.Columns.ByDegree(scale)
			t.Run(name, func(t *testing.T) { check(t, a, rank) })
		}
	}
}

// check holds Top to what does not depend on the choice among equal values.
func check(t *testing.T, a Matrix, rank int) {
	n := mat.NewDense(a.Rows.Len(), a.Columns.Len(), nil)
	for r := range a.Rows.Len() {
		for _, c := range a.Rows.Row(uint32(r)) {
			n.Set(r, int(c), float64(a.RowScale[r]*a.ColumnScale[c]))
		}
	}
	var whole mat.SVD
	whole.Factorize(n, mat.SVDNone)
	want := whole.Values(nil)[:min(rank, whole.Rank(1e-5))]
	found, values, err := Top(t.Context(), a, rank, 2, func(float64) {})
	if err != nil || len(values) != len(want) {
		t.Fatalf("got %v, want %v: %v", values, want, err)
	}
	v := mat.NewDense(found.Rows, found.Cols, nil)
	v.Apply(func(i, j int, _ float64) float64 { return float64(found.At(i, j)) }, v)
	var products, image mat.Dense
	products.Mul(v.T(), v)
	image.Product(n.T(), n, v)
	for k, value := range want {
		var residual mat.VecDense
		residual.AddScaledVec(image.ColView(k), -value*value, v.ColView(k))
		if math.Abs(float64(values[k])/value-1) > 1e-4 || residual.Norm(2) > 2e-3*value*value {
			t.Errorf("value %d: got %g, want %g, with a residual of %g", k, values[k], value, residual.Norm(2))
		}
		products.Set(k, k, products.At(k, k)-1)
	}
	if far := max(mat.Max(&products), -mat.Min(&products)); far > 1e-4 {
		t.Errorf("the vectors are %g from orthonormal", far)
	}
}
