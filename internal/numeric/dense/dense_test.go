package dense

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meander/meander/internal/numeric/vec"
)

// view returns random numbers in the middle of a larger matrix, held by rows or by columns.
func view[F Float](random *rand.Rand, rows, cols int, transposed bool) Matrix[F] {
	if transposed {
		return view[F](random, cols, rows, false).T()
	}
	m := New[F](rows+2, cols+3)
	for n := range m.Data {
		m.Data[n] = F(random.NormFloat64())
	}
	return m.Slice(1, rows+1, 2, cols+2)
}

func clone[F Float](m Matrix[F]) Matrix[F] {
	m.Data = slices.Clone(m.Data)
	return m
}

// chain is the definition of a product: it returns keep·c + sign·a·b.
func chain[F Float](c, a, b Matrix[F], keep, sign F, fma func(x, y, z F) F) Matrix[F] {
	c = clone(c)
	for i := range c.Rows {
		for j := range c.Cols {
			sum := keep * c.At(i, j)
			for k := range a.Cols {
				sum = fma(a.At(i, k), sign*b.At(k, j), sum)
			}
			c.Set(i, j, sum)
		}
	}
	return c
}

func testProducts[F Float](t *testing.T, fma func(x, y, z F) F) {
	random := rand.New(rand.NewPCG(1, 0))
	shapes := [][3]int{{0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {1, 1, 1}, {103, 9, 70}, {7, 530, 33}, {9, 5, 400}}
	if !testing.Short() {
		shapes = append(shapes, [3]int{200, 260, 90}, [3]int{60, 260, 290}) // large enough for threads
	}
	for range 40 {
		shapes = append(shapes, [3]int{random.IntN(20), random.IntN(20), random.IntN(140)})
	}
	forms := []struct {
		keep, sign F
		run        func(c, a, b Matrix[F], threads int)
	}{
		{0, 1, Mul[F]}, {1, -1, MulSub[F]},
		{0, 1, func(c, a, b Matrix[F], _ int) { Pack(b).Mul(c, a) }},
	}
	for _, shape := range shapes {
		rows, depth, cols := shape[0], shape[1], shape[2]
		for n, form := range forms {
			a, b := view[F](random, rows, depth, random.IntN(2) == 0), view[F](random, depth, cols, random.IntN(2) == 0)
			c := view[F](random, rows, cols, false)
			want := chain(c, a, b, form.keep, form.sign, fma)
			vec.OnEachPath(func(path vec.Path) {
				got := clone(c)
				form.run(got, a, b, 1+random.IntN(3))
				if !slices.Equal(got.Data, want.Data) { // which includes the margins
					t.Errorf("form %d of shape %v differs on %v", n, shape, path)
				}
			})
		}
	}
}

func TestProductsAreChainsOfFusedTerms(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testProducts(t, vec.FMA) })
	t.Run("float64", func(t *testing.T) { testProducts(t, math.FMA) })
}

func TestGram(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for _, shape := range [][2]int{{0, 2}, {5, 0}, {1, 1}, {40, 150}, {3500, 20}} {
		a, n := view[float64](random, shape[0], shape[1], false), shape[1]
		want, one, three := chain(New[float64](n, n), a.T(), a, 0, 1, math.FMA), New[float64](n, n), New[float64](n, n)
		Gram(one, a, 1)
		Gram(three, a, 3)
		near := func(x, y float64) bool { return math.Abs(x-y) < 1e-9 }
		if !slices.EqualFunc(one.Data, want.Data, near) || !slices.Equal(one.Data, three.Data) {
			t.Errorf("shape %v is wrong, or depends on the threads", shape)
		}
	}
}

func BenchmarkMul(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 0))
	for form := range 4 {
		const rows, depth, cols = 512, 256, 4096
		x, y := view[float32](random, rows, depth, form&1 != 0), view[float32](random, depth, cols, form&2 != 0)
		c := New[float32](rows, cols)
		b.Run(fmt.Sprint("transposed=", form&1, form>>1), func(b *testing.B) {
			for b.Loop() {
				Mul(c, x, y, 1)
			}
			b.ReportMetric(2*rows*depth*cols*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
