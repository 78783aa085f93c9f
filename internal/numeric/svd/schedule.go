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
	// The last vector wanted must gain this much on those beyond the basis. After
	// the rough gain, only the last few are off, by some percent. The fine one is
	// for where it is cheap.
	roughGain, fineGain = 4, 9
	// The first vector must not drown the last within one round. It may gain what
	// it has gained so far, which is what the later columns have shed of it, and
	// this much more, up to where rounding errors alone would drown them.
	moreSpread, mostSpread = 5, 18
)

const (
	// leastGap bounds the work where the values hardly fall, or are equal. Vectors
	// whose values are closer than this are then told apart less well.
	leastGap   = 0.02
	mostRounds = 24
)

// schedule picks the filters that follow one plain product.
type schedule struct {
	rank    int
	goal    float64
	applied []filter
	// The best estimates of the eigenvalues of the first vector, the last one
	// wanted and the last in the basis. No estimate is ever too high.
	first, wanted, last float64
}

// next takes new estimates of the eigenvalues. It returns the filter to apply,
// whether it is the last, and the share of the work that is done before it.
func (s *schedule) next(values []float64) (f filter, last bool, done float64) {
	s.first = max(s.first, values[0])
	s.wanted = max(s.wanted, values[s.rank-1], 2*negligible*s.first)
	s.last = max(s.last, values[len(values)-1], negligible*s.first)
	f.cut = min(s.last, (1-leastGap)*s.wanted)

	gain, spread := s.gain(s.wanted, f.cut), min(s.gain(s.first, f.cut)+moreSpread, mostSpread)
	needed := max(1, int(math.Ceil((s.goal+math.Ln2-gain)/rate(s.wanted, f.cut))))
	f.degree = min(needed, max(1, int(spread/rate(s.first, f.cut))))
	last = f.degree == needed && len(s.applied) >= 2 || len(s.applied) == mostRounds
	s.applied = append(s.applied, f)
	return f, last, min(1, gain/s.goal)
}

// gain returns how much the vector of one eigenvalue has grown against that of a lower one.
func (s *schedule) gain(high, low float64) float64 {
	gain := portable.Log(high / low)
	for _, f := range s.applied {
		gain += f.growth(high) - f.growth(low)
	}
	return gain
}

// growth returns the natural logarithm of what the filter multiplies an
// eigenvector by, or 0 where that is less.
func (f filter) growth(value float64) float64 {
	x := float64(float64(f.degree) * rate(value, f.cut))
	return x + portable.Log((1+portable.Exp(-2*x))/2)
}
