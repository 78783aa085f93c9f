package segment

import (
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/portable"
)

// scale cuts the range of a pool's distances into buckets.
type scale struct {
	least, width float64
	buckets      int
}

// bucket numbers from 1. An edge belongs to the upper bucket, rounding aside.
func (s scale) bucket(d float64) int {
	return min(s.buckets, 1+int(float64(s.buckets)*(d-s.least)/s.width+1e-9))
}

// bucketed judges by a pool and its scale. Where all distances are equal, nobody seeks.
func (e *evidence) bucketed(ctx context.Context, tendency func(*pool, scale) func(user uint32) float64) ([]float64, error) {
	if e.pooled == nil {
		p, err := e.pool(ctx)
		if err != nil {
			return nil, err
		}
		e.pooled = p
	}
	p := e.pooled
	least := slices.Min(p.distances)
	s := scale{least, slices.Max(p.distances) - least, e.values.Int(buckets.Name)}
	if s.width == 0 {
		return e.perUser(func(uint32) float64 { return 0 }), nil
	}
	return e.perUser(tendency(p, s)), nil
}

// byTopBuckets compares a user's share of very distant pairs with that of a
// normal distribution fitted to the pool (Brenner 2015, chapter 3).
func byTopBuckets(ctx context.Context, e *evidence) ([]float64, float64, error) {
	tendency, err := e.bucketed(ctx, func(p *pool, s scale) func(uint32) float64 {
		below := s.buckets - e.values.Int(ends.Name)
		edge := s.least + s.width*float64(below)/float64(s.buckets)
		mean, deviation := moments(p.distances)
		expected := max(normalTail((edge-mean)/deviation), 1e-300)
		return func(user uint32) float64 {
			top := 0
			for _, d := range p.of(user) {
				if s.bucket(d) > below {
					top++
				}
			}
			return float64(top) / float64(len(p.of(user))) / expected
		}
	})
	return tendency, e.values.Float(psi.Name), err
}

// byMeanBucket compares a user's mean bucket number with the pool's.
func byMeanBucket(ctx context.Context, e *evidence) ([]float64, float64, error) {
	tendency, err := e.bucketed(ctx, func(p *pool, s scale) func(uint32) float64 {
		meanBucket := func(distances []float64) float64 {
			sum := 0
			for _, d := range distances {
				sum += s.bucket(d)
			}
			return float64(sum) / float64(len(distances))
		}
		overall := meanBucket(p.distances)
		return func(user uint32) float64 { return meanBucket(p.of(user)) / overall }
	})
	return tendency, e.values.Float(gamma.Name), err
}

// moments returns the mean and the population's standard deviation.
func moments(xs []float64) (mean, deviation float64) {
	for _, x := range xs {
		mean += x
	}
	mean /= float64(len(xs))
	for _, x := range xs {
		deviation += float64((x - mean) * (x - mean))
	}
	return mean, math.Sqrt(deviation / float64(len(xs)))
}

// normalTail returns the standard normal probability above z. Unlike math.Erfc it
// has the same bits on every processor. The series and the continued fraction
// are 26.2.11 and 26.2.14 of Abramowitz and Stegun.
func normalTail(z float64) float64 {
	if z < 0 {
		return 1 - normalTail(-z)
	}
	const terms = 200
	square := float64(z * z)
	density := portable.Exp(-square/2) / (math.Sqrt2 * math.SqrtPi)
	if z < 2 {
		sum := 1.0
		for n := float64(terms); n > 0; n-- {
			sum = 1 + sum*square/(n+n+1)
		}
		return 0.5 - float64(density*z*sum)
	}
	fraction := z
	for n := float64(terms); n > 0; n-- {
		fraction = z + n/fraction
	}
	return density / fraction
}
