package diversify

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/distance"
)

// Pool is one user's candidates. Every list chosen from it shares the distances
// among them and their priority tree, each worked out only as far as it is
// needed. It belongs to one thread, and allocates nothing once it is warm.
type Pool struct {
	// Items and Scores are the candidates, best first.
	Items  []uint32
	Scores []float32

	userKey  uint64
	measurer distance.Measurer
	// matrix is square, and row x is filled up to known[x].
	matrix []distance.D
	known  []int

	priority, shuffled tree
	search             search
	choice             Choice

	// Scratch space, each valid within one call.
	wanted               []uint32
	measured, gaps       []distance.D
	options, descendants []int
	totals               []distance.Sum
	relevance            []float64
}

// NewPool returns an empty pool.
func NewPool(measurer distance.Measurer) *Pool { return &Pool{measurer: measurer} }

// Reset fills the pool with candidates, best first, which it does not copy.
// userKey keys the user's random streams.
func (p *Pool) Reset(userKey uint64, items []uint32, scores []float32) {
	p.userKey, p.Items, p.Scores = userKey, items, scores
	p.known = array.Resize(p.known, len(items))
	clear(p.known)
	p.matrix = p.matrix[:0]
	p.priority.reset()
}

// row returns the distances from candidate x to the first n. They stay valid
// until the next Reset.
func (p *Pool) row(x, n int) []distance.D {
	size := len(p.Items)
	if len(p.matrix) == 0 {
		p.matrix = array.Resize(p.matrix, size*size)
	}
	row := p.matrix[x*size:][:n]
	from := p.known[x]
	if from >= n {
		return row
	}
	p.known[x] = n

	// Take what other rows know of x, and measure the rest in one batch.
	wanted := p.wanted[:0]
	for y := from; y < n; y++ {
		switch {
		case y == x:
			row[y] = 0
		case p.known[y] > x:
			row[y] = p.matrix[y*size+x]
		default:
			wanted = append(wanted, p.Items[y])
		}
	}
	p.wanted = wanted
	if len(wanted) == n-from {
		p.measurer.From(p.Items[x], wanted, row[from:])
		return row
	}
	if len(wanted) > 0 {
		p.measured = array.Resize(p.measured, len(wanted))
		p.measurer.From(p.Items[x], wanted, p.measured)
		for y, next := from, 0; y < n; y++ {
			if y != x && p.known[y] <= x {
				row[y] = p.measured[next]
				next++
			}
		}
	}
	return row
}

// scaled returns the score of x on a scale from 0 to 1 over the first n
// candidates. Equal scores all scale to 1.
func (p *Pool) scaled(x, n int) float64 {
	high, low := float64(p.Scores[0]), float64(p.Scores[n-1])
	if high == low {
		return 1
	}
	return (float64(p.Scores[x]) - low) / (high - low)
}

// gapsTo returns, for each of the first n candidates, the distance to the
// nearest of chosen.
func (p *Pool) gapsTo(chosen []int, n int) []distance.D {
	p.gaps = array.Resize(p.gaps, n)
	for x := range p.gaps {
		p.gaps[x] = distance.One
	}
	for _, x := range chosen {
		p.narrow(p.gaps, x)
	}
	return p.gaps
}

// narrow updates gaps for the choice of x.
func (p *Pool) narrow(gaps []distance.D, x int) {
	for y, d := range p.row(x, len(gaps)) {
		gaps[y] = min(gaps[y], d)
	}
}

// spread fills chosen up to k from p.options, which ascend. It takes one at a
// time, the option of most worth given its distance to the nearest chosen.
func (p *Pool) spread(chosen []int, n, k int, worth func(x int, gap float64) float64) []int {
	gaps := p.gapsTo(chosen, n)
	for len(chosen) < k {
		best, most := 0, math.Inf(-1)
		for at, x := range p.options {
			if w := worth(x, distance.Sum(gaps[x]).Float()); w > most {
				best, most = at, w
			}
		}
		chosen = append(chosen, p.options[best])
		p.narrow(gaps, p.options[best])
		p.options = slices.Delete(p.options, best, best+1)
	}
	return chosen
}

// subset returns a new pool of the given candidates, ascending, which starts
// with every distance that p knows among them.
func (p *Pool) subset(members []int) *Pool {
	items, scores := make([]uint32, len(members)), make([]float32, len(members))
	for n, x := range members {
		items[n], scores[n] = p.Items[x], p.Scores[x]
	}
	sub := NewPool(p.measurer)
	sub.Reset(p.userKey, items, scores)
	sub.matrix = make([]distance.D, len(members)*len(members))
	for n, x := range members {
		if p.known[x] == 0 {
			continue
		}
		sub.known[n], _ = slices.BinarySearch(members, p.known[x])
		from, to := p.row(x, p.known[x]), sub.matrix[n*len(members):]
		for m, y := range members[:sub.known[n]] {
			to[m] = from[y]
		}
	}
	return sub
}
