package bpr

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// batch is how many triples are drawn at once, while the ones before are learnt.
const batch = 1 << 18

// factors is the model while it is fitted. Each vector is padded to stride with
// zeros, which the updates leave as they are.
type factors struct {
	count, stride      int
	users, items, bias []float32
	// rate is the learning rate. keep and keepOther are what decay leaves of a vector.
	rate, keep, keepOther float32

	// mark numbers the current run of triples, and is left at its users and items.
	mark               uint16
	userMark, itemMark []uint16
}

func (f *factors) user(u uint32) []float32 { return f.users[int(u)*f.stride:][:f.stride] }
func (f *factors) item(i uint32) []float32 { return f.items[int(i)*f.stride:][:f.stride] }

func estimate(v param.Values, g *graph.Graph) model.Estimate {
	stride := vec.Pad(v.Int("factors"))
	stored := 4 * int64(stride+1) * int64(g.Users.Len()+g.Items.Len())
	return model.Estimate{
		Memory: 3*stored + 2*int64(len(g.Users.Edge)), Stored: stored,
		Cost: float64(v.Int("epochs")) * float64(len(g.Users.Edge)) * float64(40+stride/2),
	}
}

// fit makes its updates one after another. A second thread only draws ahead.
func fit(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
	g, threads := work.Graph, work.Threads
	f := newFactors(v, g)
	draws := newDrawer(g, v.Int("seed"))
	var now, next []triple
	for left := v.Int("epochs") * len(g.Users.Edge); left > 0 || len(now) > 0; left -= batch {
		err := parallel.Ranges(ctx, threads, 2, 1, func(_, job, _ int) error {
			if job == 0 {
				f.learn(now)
			} else {
				next = draws.draw(next, min(left, batch))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		now, next = next, now
	}
	// Below this bound no score can overflow. NaN is not below it.
	unbounded := func(x float32) bool { return !(math.Abs(float64(x)) < 1e15) }
	if slices.ContainsFunc(f.users, unbounded) || slices.ContainsFunc(f.items, unbounded) {
		return nil, fault.Inputf("bprmf diverged at rate %s: lower rate, or raise reg", v["rate"])
	}
	return f.arrays(), nil
}

func newFactors(v param.Values, g *graph.Graph) *factors {
	decay := float64(v.Float("rate") * v.Float("reg"))
	f := &factors{
		count: v.Int("factors"), stride: vec.Pad(v.Int("factors")), bias: make([]float32, g.Items.Len()),
		rate: float32(v.Float("rate")), keep: float32(1 - decay), keepOther: float32(1 - decay/10),
		userMark: make([]uint16, g.Users.Len()), itemMark: make([]uint16, g.Items.Len()),
	}
	stream := rng.New("bprmf factors", v.Int("seed"))
	random := func(vectors int) []float32 {
		values := make([]float32, vectors*f.stride)
		for at := range values {
			if at%f.stride < f.count {
				values[at] = float32(0.1 * stream.Normal())
			}
		}
		return values
	}
	f.users, f.items = random(g.Users.Len()), random(g.Items.Len())
	return f
}

// learn takes, for each triple in turn, a step up ln sigmoid(score(user, liked) − score(user, other)).
//
// Steps that share no vector do not affect one another. So it takes a run of
// them a phase at a time, which gives the same bits and lets their work overlap.
func (f *factors) learn(triples []triple) {
	slopes := slopeTable()
	var steps [16]float32
	for len(triples) > 0 {
		run := f.unrelated(triples[:min(len(triples), len(steps))])
		for n, t := range run {
			steps[n] = vec.Margin(f.user(t.user), f.item(t.liked), f.item(t.other))
		}
		for n, t := range run {
			steps[n] = float32(f.rate * slopes.at(steps[n]+(f.bias[t.liked]-f.bias[t.other])))
			f.bias[t.liked] += steps[n]
			f.bias[t.other] -= steps[n]
		}
		triples = triples[len(run):]
		for n, t := range run {
			vec.Descend(f.user(t.user), f.item(t.liked), f.item(t.other), steps[n], f.keep, f.keepOther)
		}
	}
}

// unrelated returns the first triple, and those after it that share no user or item.
func (f *factors) unrelated(triples []triple) []triple {
	// An old mark that equals this one only ends the run early.
	f.mark++
	for n, t := range triples {
		if n > 0 && (f.userMark[t.user] == f.mark || f.itemMark[t.liked] == f.mark || f.itemMark[t.other] == f.mark) {
			return triples[:n]
		}
		f.userMark[t.user], f.itemMark[t.liked], f.itemMark[t.other] = f.mark, f.mark, f.mark
	}
	return triples
}

const (
	// The slope is within 2e-7 of 0 or 1 beyond slopeRange, and between entries
	// 1/slopeSteps apart a straight line is within 1e-6 of it.
	slopeRange = 16
	slopeSteps = 128
)

// slopes tabulates the derivative of ln sigmoid, 1 / (1 + e^x).
type slopes [2*slopeRange*slopeSteps + 2]float32

var slopeTable = sync.OnceValue(func() *slopes {
	var s slopes
	for n := range s {
		s[n] = float32(1 / (1 + portable.Exp(float64(n-slopeRange*slopeSteps)/slopeSteps)))
	}
	return &s
})

func (s *slopes) at(x float32) float32 {
	if !(x > -slopeRange) { // or NaN
		return 1
	}
	if x > slopeRange {
		return 0
	}
	place := float32((x + slopeRange) * slopeSteps)
	n := int(place)
	return s[n] + float32((place-float32(n))*(s[n+1]-s[n]))
}
