package diversify

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/distance"
)

// Choice is a list chosen from a [Pool], and the clusters that it makes.
type Choice struct {
	// Ranks has the rank in the pool of each listed item, ascending.
	Ranks []int
	// Items and Scores are the list, best first.
	Items  []uint32
	Scores []float32

	pool   *Pool
	by     *Diversifier
	n, k   int
	listed []int // for each candidate, the position in the list of its representative
}

// Choose returns the list of k that d makes. The pool owns it, and writes over
// it at the next Choose or Reset.
//
// The method none takes the whole pool as its candidates.
func (p *Pool) Choose(d *Diversifier, k int) *Choice {
	c := &p.choice
	c.pool, c.by, c.n, c.k = p, d, len(p.Items), k
	if d.Candidates > 0 {
		c.n = min(c.n, d.Candidates)
	}
	if c.n <= k {
		c.Ranks = appendRanks(c.Ranks[:0], c.n)
	} else {
		c.Ranks = d.choose(p, d, c.n, k, c.Ranks[:0])
		slices.Sort(c.Ranks)
	}
	c.Items, c.Scores = c.Items[:0], c.Scores[:0]
	for _, x := range c.Ranks {
		c.Items, c.Scores = append(c.Items, p.Items[x]), append(c.Scores, p.Scores[x])
	}
	return c
}

// Candidates returns the number of items that the list was chosen from.
func (c *Choice) Candidates() int { return c.n }

// ScoreKept returns the list's summed score over that of as many of the best,
// with scores scaled from 0 to 1 over the candidates. It is NaN for an empty list.
func (c *Choice) ScoreKept() float64 {
	kept, best := 0.0, 0.0
	for at, x := range c.Ranks {
		kept += c.pool.scaled(x, c.n)
		best += c.pool.scaled(at, c.n)
	}
	return kept / best
}

// Weight returns the sum of each candidate's distance to its representative
// (DiRec, section 2.2).
func (c *Choice) Weight() float64 {
	var sum distance.Sum
	for _, gap := range c.cluster() {
		sum += distance.Sum(gap)
	}
	return sum.Float()
}

// cluster gives each candidate its representative, and returns their distances:
// none where every candidate is listed.
//
// The representative is the nearest listed item ranked at or above the
// candidate, or the nearest of all where there is none. A listed item is its own.
func (c *Choice) cluster() []distance.D {
	if len(c.Ranks) == c.n {
		c.listed = appendRanks(c.listed[:0], c.n)
		return nil
	}
	c.listed = array.Resize(c.listed, c.n)
	clear(c.listed)
	gaps := c.pool.gapsTo(nil, c.n)
	for at, x := range c.Ranks {
		row := c.pool.row(x, c.n)
		claim := func(from, to int) {
			for y := from; y < to; y++ {
				gap, listed := gaps[y], c.listed[y]
				if row[y] < gap {
					gap, listed = row[y], at
				}
				gaps[y], c.listed[y] = gap, listed
			}
		}
		claim(0, c.Ranks[0])
		claim(x, c.n)
		c.listed[x] = at
	}
	return gaps
}

// Clusters returns, for each listed item, the ranks of the candidates that it
// represents, ascending. It is among them.
func (c *Choice) Clusters() [][]int {
	c.cluster()
	clusters := make([][]int, len(c.Ranks))
	for x, at := range c.listed {
		clusters[at] = append(clusters[at], x)
	}
	return clusters
}

// Zoom chooses again, by the same method, among the candidates that the item at
// a position of the list represents (DiRec, section 4). It measures no distance
// that the pool already has, and leaves c as it is.
func (c *Choice) Zoom(at int) *Choice {
	return c.pool.subset(c.Clusters()[at]).Choose(c.by, c.k)
}
