package search

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/portable"
)

// surface guesses how good a setting is from those that were tried. It is a
// Gaussian process (Rasmussen and Williams 2006, algorithm 2.1) with a rational
// quadratic kernel. It is written out here because the libraries' logarithms
// differ between processors, and a last bit would change the search.
type surface struct {
	lengths []float64 // for each axis, the distance over which figures change
	points  []point
	factor  [][]float64 // the rows of the Cholesky factor of the points' covariance
	// solved is the factor's inverse times the heights. A point that is only planned
	// has 0 here, as if it had turned out as guessed: it makes its surroundings less uncertain.
	solved []float64
	// level and scale turn the process, with its mean of 0 and variance of 1, into heights.
	level, scale float64
}

// noise is the variance of a height about the smooth surface, where that of all heights is 1.
const noise = 0.003

// newSurface fits the heights of points in a space with so many axes.
func newSurface(axes int, points []point, heights []float64) *surface {
	level, scale := standardise(heights)
	through := func(lengths []float64) *surface {
		s := &surface{lengths: lengths, level: level, scale: scale}
		for n, p := range points {
			mean, deviation := s.add(p)
			s.solved[n] = ((heights[n]-level)/scale - mean) / deviation
		}
		return s
	}
	const usual = 0.4
	s := through(slices.Repeat([]float64{usual}, axes))
	for axis := range axes {
		for _, length := range []float64{usual / 2, usual * 2, usual * 5} {
			lengths := slices.Clone(s.lengths)
			lengths[axis] = length
			if other := through(lengths); other.misfit() < s.misfit()-0.5 {
				s = other
			}
		}
	}
	return s
}

// standardise returns the heights' mean and deviation. While they hardly differ, it assumes that others will.
func standardise(heights []float64) (level, scale float64) {
	n, variance := float64(len(heights)), 0.0
	for _, h := range heights {
		level += h / n
	}
	for _, h := range heights {
		variance += float64((h-level)*(h-level)) / n
	}
	return level, math.Sqrt(variance + 0.5/(1+float64(n*n)))
}

// misfit is the negated log-likelihood of the heights, but for a constant.
func (s *surface) misfit() (sum float64) {
	for n, x := range s.solved {
		sum += float64(x*x/2) + portable.Log(s.factor[n][n])
	}
	return sum
}

func (s *surface) covariance(p, q point) float64 {
	squared := 0.0
	for axis, length := range s.lengths {
		squared += p.apart(q, axis) / (length * length)
	}
	base := 1 + float64(squared/4)
	return 1 / (base * base)
}

// guess returns the mean and the variance of the height at p, and the row that p would have in factor.
func (s *surface) guess(p point) (mean, variance float64, row []float64) {
	variance, row = 1, make([]float64, len(s.points), len(s.points)+1)
	for n, q := range s.points {
		x := s.covariance(p, q)
		for m, y := range s.factor[n][:n] {
			x -= float64(y * row[m])
		}
		row[n] = x / s.factor[n][n]
		mean, variance = mean+float64(row[n]*s.solved[n]), variance-float64(row[n]*row[n])
	}
	return mean, max(variance, 1e-9), row
}

// add notes that p will be tried, and returns what is expected of it.
func (s *surface) add(p point) (mean, deviation float64) {
	mean, variance, row := s.guess(p)
	deviation = math.Sqrt(variance + noise)
	s.points, s.factor, s.solved = append(s.points, p), append(s.factor, append(row, deviation)), append(s.solved, 0)
	return mean, deviation
}

// at returns the mean and the deviation of the height at p.
func (s *surface) at(p point) (mean, deviation float64) {
	mean, variance, _ := s.guess(p)
	return s.level + float64(mean*s.scale), math.Sqrt(variance) * s.scale
}
