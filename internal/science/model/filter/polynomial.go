package filter

import (
	"math"

	"github.com/meander/meander/internal/numeric/portable"
)

// A polynomial in P has the coefficients of Chebyshev's polynomials T_k(I − 2P),
// from k = 0. In that form, rounding errors stay small at any degree.
type polynomial []float64

// inPowers returns the polynomial that has these coefficients of I, P, P² and so on.
func inPowers(coefficients ...float64) polynomial {
	var p polynomial
	for k := len(coefficients) - 1; k >= 0; k-- {
		p = p.timesP()
		p[0] += coefficients[k]
	}
	return p
}

// timesP uses P·T_k = T_k/2 − T_(k+1)/4 − T_|k−1|/4.
func (p polynomial) timesP() polynomial {
	product := make(polynomial, len(p)+1)
	for k, c := range p {
		product[k] += float64(c / 2)
		product[k+1] -= float64(c / 4)
		product[max(k-1, 1-k)] -= float64(c / 4)
	}
	return product
}

func (p polynomial) times(factor float64) polynomial {
	product := make(polynomial, len(p))
	for k, c := range p {
		product[k] = float64(c * factor)
	}
	return product
}

// sharpening returns e^(−time·P) as its series up to that order.
func sharpening(time float64, order int) polynomial {
	terms := []float64{1}
	for k := 1; k <= order; k++ {
		terms = append(terms, -time*terms[k-1]/float64(k))
	}
	return inPowers(terms...)
}

// plateau returns ChebyCF's filter, which falls from 1 to 0 and is level in the
// middle. As in its authors' code, and as their figures need, it is sampled at
// one set of nodes and interpolated as if at another.
func plateau(flatness float64, order int) polynomial {
	p, nodes := make(polynomial, order+1), float64(order+1)
	for j := range p {
		target := 0.5
		if z := -portable.CosPi(float64(j) / float64(order)); z != 0 {
			target -= math.Copysign(portable.Pow(math.Abs(z), flatness)/2, z)
		}
		for k := range p {
			p[k] += float64(target * portable.CosPi(float64(k)*(nodes-0.5-float64(j))/nodes))
		}
	}
	p[0] /= 2
	return p.times(2 / nodes)
}
