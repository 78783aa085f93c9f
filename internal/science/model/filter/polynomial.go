package filter

import (
	"math"

	"github.com/meander/meander/internal/numeric/portable"
)

// sharpening returns the coefficients of P, P² and so on up to that order, in
// the series for e^(−time·P).
func sharpening(time float64, order int) []float64 {
	terms := []float64{1}
	for k := 1; k <= order; k++ {
		terms = append(terms, -time*terms[k-1]/float64(k))
	}
	return terms[1:]
}

// plateau returns the Chebyshev coefficients of ChebyCF's filter, which falls from
// 1 to 0 and is level in the middle. As its authors' figures need, it is sampled at
// one set of nodes and interpolated as if at another.
func plateau(flatness float64, order int) []float64 {
	p, nodes := make([]float64, order+1), float64(order+1)
	for j := range p {
		target := 0.5
		if z := -portable.CosPi(float64(j) / float64(order)); z != 0 {
			target -= math.Copysign(portable.Pow(math.Abs(z), flatness)/2, z)
		}
		for k := range p {
			p[k] += float64(2 / nodes * target * portable.CosPi(float64(k)*(nodes-0.5-float64(j))/nodes))
		}
	}
	p[0] /= 2
	return p
}
