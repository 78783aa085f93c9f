package search

import (
	"math"

	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/shard"
)

// mostPoints bounds a surface, whose fit takes time in the cube of its points.
const mostPoints = 150

// outlook says how promising a model's untried settings are: the expected gain
// over its best trial within the bounds, times the chance of being within them
// (Gardner et al. 2014).
type outlook struct {
	value *surface
	slack *surface // nil without bounds
	best  float64  // the height to beat
}

func newOutlook(sp *space, g goal, tried []shard.Trial) *outlook {
	tried = tried[max(0, len(tried)-mostPoints):]
	top := math.Inf(-1)
	for _, trial := range tried {
		top = max(top, g.Value(trial))
	}
	var points []point
	var heights, slacks []float64
	const near = 0.03
	o := &outlook{best: -portable.Log(1 + near)}
	for _, trial := range tried {
		// The logarithm keeps hopeless settings from hiding the differences among the good.
		height, slack := -portable.Log(gap(g.Value(trial), top)+near), g.Slack(trial)
		points, heights, slacks = append(points, sp.point(trial.Model)), append(heights, height), append(slacks, slack)
		if slack >= 0 {
			o.best = max(o.best, height)
		}
	}
	o.value = newSurface(len(sp.axes), points, heights)
	if g.bounded() {
		o.slack = newSurface(len(sp.axes), points, slacks)
	}
	return o
}

// logistic is the factor that makes a logistic curve close to the normal one.
const logistic = 1.7

func (o *outlook) promise(p point) float64 {
	mean, deviation := o.value.at(p)
	width := deviation / logistic
	gain := max(mean-o.best, 0) + float64(width*portable.Log(1+portable.Exp(-math.Abs(mean-o.best)/width)))
	return gain * o.chance(p)
}

// chance returns that of p being within the bounds.
func (o *outlook) chance(p point) float64 {
	if o.slack == nil {
		return 1
	}
	mean, deviation := o.slack.at(p)
	return 1 / (1 + portable.Exp(-logistic*mean/deviation))
}

// plan notes that p will be tried, as if it had turned out as guessed.
func (o *outlook) plan(p point) {
	if mean, _ := o.value.at(p); o.chance(p) > 0.5 {
		o.best = max(o.best, mean)
	}
	o.value.add(p)
	if o.slack != nil {
		o.slack.add(p)
	}
}
