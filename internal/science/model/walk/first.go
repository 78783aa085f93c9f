package walk

import (
	"math"
	"math/bits"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// leastChance keeps every item of a history in reach of the exact engine, with
// sums that a float32 can hold.
const leastChance = 0x1p-72

// firstStep is the step from a history to one of its items. It belongs to one thread.
type firstStep struct {
	weigher model.Weigher
	chances []float64

	counts, uniform    []uint32
	drawn              []uint32
	poisson, fractions []uint64 // the bits of floats, which order as they do
	light, heavy       []uint32
}

func newFirstStep(w model.Weighting) firstStep {
	return firstStep{weigher: model.Weigher{Weighting: w}}
}

// chancesOf returns the chance of each of h.Items. It is valid until the next call.
func (f *firstStep) chancesOf(h graph.History) []float64 {
	weights, total := f.weigher.Of(h), 0.0
	f.chances = array.Resize(f.chances, len(weights))
	for n, weight := range weights {
		f.chances[n] = min(max(float64(weight), math.SmallestNonzeroFloat32), math.MaxFloat32)
		total += f.chances[n]
	}
	for n, weight := range f.chances {
		f.chances[n] = max(weight/total, leastChance)
	}
	return f.chances
}

// draw returns how many of that many independent walks start with each of
// h.Items. It is valid until the next call.
func (f *firstStep) draw(h graph.History, walks int, stream *rng.Stream, random *vec.Random) []uint32 {
	f.counts, f.drawn = array.Resize(f.counts, len(h.Items)), array.Resize(f.drawn, vec.PadLanes(walks))
	rest := f.drawn[:walks-f.drawMost(walks, stream)]
	random.Draw(rest, uint32(len(f.counts)))
	vec.CountAt(f.counts, rest)
	if !f.weigher.Uniform() {
		random.Fill(f.drawn[:walks])
		f.reweigh(f.chancesOf(h), f.drawn[:walks])
	}
	return f.counts
}

// drawMost deals most of the walks out uniformly with one draw for each item,
// and returns how many it dealt. Independent Poisson counts, given their total,
// have exactly the distribution of that many independent walks.
func (f *firstStep) drawMost(walks int, stream *rng.Stream) int {
	// Below leastMean walks for each item, drawing the walks one by one is quicker.
	const leastMean = 24
	// This total is too high about once in 40 times.
	mean := (float64(walks) - float64(2*math.Sqrt(float64(walks)))) / float64(len(f.counts))
	if mean < leastMean {
		clear(f.counts)
		return 0
	}
	least, whole := f.tabulate(mean)
	f.fractions = array.Resize(f.fractions, len(f.counts))
	for {
		for n := range f.fractions {
			f.fractions[n] = math.Float64bits(stream.Float64() * whole)
		}
		firstAbove(f.counts, f.poisson, f.fractions)
		total := 0
		for n := range f.counts {
			f.counts[n] += uint32(least)
			total += int(f.counts[n])
		}
		if total <= walks {
			return total
		}
	}
}

// tabulate sets poisson to running sums in proportion to the chances of the
// counts from least on. Those that it leaves out have a chance under 2^−32.
func (f *firstStep) tabulate(mean float64) (least int, sum float64) {
	reach := float64(6.5 * math.Sqrt(mean))
	least = max(0, int(mean-reach))
	f.poisson = array.Resize(f.poisson, int(mean+reach)+9-least)
	chance := 1.0
	for n := range f.poisson {
		sum += chance
		f.poisson[n], chance = math.Float64bits(sum), float64(chance*(mean/float64(least+n+1)))
	}
	return least, sum
}

// firstAbove sets each of dst to the position of the first of ascending that is above its x,
// or of the last. The binary searches go side by side, with no branch to mispredict.
func firstAbove(dst []uint32, ascending, x []uint64) {
	clear(dst)
	for left := uint32(len(ascending)); left > 1; left -= left / 2 {
		middles := ascending[left/2-1:]
		for n, at := range dst[:len(x)] {
			_, above := bits.Sub64(x[n], middles[at], 0)
			dst[n] = at + uint32(above-1)&(left/2)
		}
	}
}

// reweigh turns uniform counts into counts with the given chances, by Walker's
// alias method: each walk of a light item may move to one heavy item. It uses one
// of random for each walk at most, and overwrites chances.
func (f *firstStep) reweigh(chances []float64, random []uint32) {
	f.uniform = append(f.uniform[:0], f.counts...)
	light, heavy := f.light[:0], f.heavy[:0]
	for n := range chances {
		chances[n] = float64(chances[n] * float64(len(chances)))
		if chances[n] < 1 {
			light = append(light, uint32(n))
		} else {
			heavy = append(heavy, uint32(n))
		}
	}
	for len(light) > 0 && len(heavy) > 0 {
		from, to := light[len(light)-1], heavy[len(heavy)-1]
		stays, moved := uint64(chances[from]*(1<<32)), uint32(0)
		for _, draw := range random[:f.uniform[from]] {
			moved += uint32((stays - 1 - uint64(draw)) >> 63)
		}
		random, light = random[f.uniform[from]:], light[:len(light)-1]
		f.counts[from] -= moved
		f.counts[to] += moved
		chances[to] -= 1 - chances[from]
		if chances[to] < 1 {
			light, heavy = append(light, to), heavy[:len(heavy)-1]
		}
	}
	f.light, f.heavy = light, heavy
}
