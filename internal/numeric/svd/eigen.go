package svd

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/dense"
)

// A library would do this, but none promises the same bits on every processor.

// eigen returns the eigenvalues of a symmetric matrix, descending, and as rows
// the eigenvectors of the first few. It reads and overwrites a's lower triangle.
// See Golub and Van Loan, Matrix Computations, section 8.3.
func eigen(a dense.Matrix[float64], few int) (values []float64, vectors dense.Matrix[float64]) {
	n := a.Rows
	diagonal, beside := tridiagonalize(a)
	turned := dense.New[float64](n, n*min(few, 1))
	for i := range turned.Cols {
		turned.Set(i, i, 1)
	}
	diagonalize(diagonal, beside, turned)

	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(diagonal[j], diagonal[i]) })
	for _, i := range order {
		values = append(values, diagonal[i])
	}
	vectors = dense.New[float64](few, n)
	for k, i := range order[:few] {
		v := vectors.Row(k)
		copy(v, turned.Row(i))
		for row := 1; row < n; row++ {
			u := a.Row(row)[:row]
			addScaled(v, u, -dot(u, v))
		}
	}
	return values, vectors
}

// tridiagonalize clears a's rows from the last up, each by a reflection I − u·uᵀ,
// and leaves u in its place. beside[i] is at (i, i+1).
func tridiagonalize(a dense.Matrix[float64]) (diagonal, beside []float64) {
	n := a.Rows
	diagonal, beside = make([]float64, n), make([]float64, n)
	room := make([]float64, n)
	for i := n - 1; i > 0; i-- {
		u, p := a.Row(i)[:i], room[:i]
		length := math.Copysign(math.Sqrt(dot(u, u)), u[i-1])
		if math.Abs(length) < tiny {
			clear(u)
			continue
		}
		beside[i-1] = -length
		u[i-1] += length
		for j, scale := 0, 1/math.Sqrt(length*u[i-1]); j < i; j++ {
			u[j] *= scale
		}
		for j := range i { // p = a·u
			p[j] = dot(a.Row(j)[:j+1], u)
			addScaled(p, a.Row(j)[:j], u[j])
		}
		addScaled(p, u, -dot(u, p)/2)
		for j := range i {
			row, uj, pj := a.Row(j)[:j+1], u[j], p[j]
			for k, uk := range u[:len(row)] {
				row[k] -= float64(uj*p[k]) + float64(pj*uk)
			}
		}
	}
	for i := range diagonal {
		diagonal[i] = a.At(i, i)
	}
	return diagonal, beside
}

// tiny is taken for zero, so that no square underflows.
const tiny = 1e-100

// diagonalize runs QR steps with Wilkinson's shift until d holds the eigenvalues,
// and applies each rotation to the rows of turned.
func diagonalize(d, beside []float64, turned dense.Matrix[float64]) {
	size := tiny
	for i := range d {
		size = max(size, math.Abs(d[i]), math.Abs(beside[i]))
	}
	coupled := func(i int) bool { return math.Abs(beside[i]) > 0x1p-50*size }
	for last := len(d) - 1; last > 0; {
		first := last
		for first > 0 && coupled(first-1) {
			first--
		}
		if first == last {
			last--
			continue
		}
		half, b := float64((d[last-1]-d[last])/2), beside[last-1]
		shift := d[last] - b*b/(half+math.Copysign(hypot(half, b), half))
		x, bulge := d[first]-shift, beside[first]
		for k := first; k < last; k++ {
			r, c, s := hypot(x, bulge), 1.0, 0.0
			if r > 0 {
				c, s = x/r, bulge/r
			}
			if k > first {
				beside[k-1] = r
			}
			w := float64(s*(d[k+1]-d[k])) + float64(2*c*beside[k])
			d[k], d[k+1], beside[k] = d[k]+float64(s*w), d[k+1]-float64(s*w), float64(c*w)-beside[k]
			if k+1 < last {
				x, bulge, beside[k+1] = beside[k], float64(s*beside[k+1]), float64(c*beside[k+1])
			}
			rotate(turned.Row(k), turned.Row(k+1), c, s)
		}
	}
}

func hypot(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

func rotate(x, y []float64, c, s float64) {
	y = y[:len(x)]
	for i, a := range x {
		b := y[i]
		x[i], y[i] = float64(c*a)+float64(s*b), float64(c*b)-float64(s*a)
	}
}

// dot is over the length of x. Two sums, so that the additions overlap.
func dot(x, y []float64) float64 {
	var even, odd float64
	y = y[:len(x)]
	for i := 1; i < len(x); i += 2 {
		even, odd = even+float64(x[i-1]*y[i-1]), odd+float64(x[i]*y[i])
	}
	if last := len(x) - 1; last%2 == 0 {
		even += float64(x[last] * y[last])
	}
	return even + odd
}

// addScaled is over the length of x.
func addScaled(dst, x []float64, factor float64) {
	dst = dst[:len(x)]
	for i, value := range x {
		dst[i] += float64(value * factor)
	}
}
