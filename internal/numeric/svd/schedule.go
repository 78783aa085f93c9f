package svd

import (
	"math"

	"github.com/meander/meander/internal/numeric/portable"
)

// A filter is the Chebyshev polynomial of that degree which stays within ±1 from
// 0 to cut, and rises as fast as any can beyond it.
type filter struct {
	degree int
	cut    float64
}

// rate is about the natural logarithm of what each degree multiplies an eigenvector by.
func rate(value, cut float64) float64 {
	x := max(1, float64(2*value/cut)-1)
	return portable.Log(x + math.Sqrt(float64(x*x)-1))
}

// These are natural logarithms of the growth of one eigenvector against another.
const (
	// wantedGain is that of the last vector wanted against those beyond the basis.
	wantedGain = 8
	// The first vector must not drown the last within one round. Once the basis
	// is orthonormal, the later columns hold next to none of it, and more is safe.
	firstSpread, laterSpread = 10, 19
)

const (
	// leastGap bounds the work where the values hardly fall, or are equal. Vectors
	// whose values are closer than this are then told apart less well.
	leastGap   = 0.02
	mostRounds = 24
)

// schedule picks the filters, from the eigenvalues as far as they are known.
type schedule struct {
	rank    int
	applied []filter
}

// next returns the filter to apply, whether it is the last, and the share of
// the work that is done before it.
func (s *schedule) next(values []float64) (f filter, last bool, done float64) {
	wanted := max(values[s.rank-1], 2*negligible*values[0])
	f.cut = max(min(values[len(values)-1], (1-leastGap)*wanted), negligible*values[0])
	gain := 0.0
	for _, earlier := range s.applied {
		gain += float64(float64(earlier.degree) * (rate(wanted, earlier.cut) - rate(f.cut, earlier.cut)))
	}
	spread := float64(laterSpread)
	if len(s.applied) == 0 {
		spread = firstSpread
	}
	// A polynomial reaches only half of what its rate says, hence ln 2.
	lost := float64(math.Ln2 * float64(len(s.applied)))
	needed := max(1, int(math.Ceil((wantedGain+lost-gain)/rate(wanted, f.cut))))
	f.degree = min(needed, max(1, int(spread/rate(values[0], f.cut))))
	last = f.degree == needed && len(s.applied) >= 2 || len(s.applied) == mostRounds
	s.applied = append(s.applied, f)
	return f, last, min(1, gain/(wantedGain+lost))
}
