package diversify

import (
	"cmp"
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/rng"
)

// plain is every method as the docs define it, with no thought for speed.
type plain struct {
	dist   [][]float64
	scores []float64
}

// best returns the first of options with the greatest worth.
func best(options []int, worth func(int) float64) int {
	return slices.MaxFunc(options, func(a, b int) int { return cmp.Compare(worth(a), worth(b)) })
}

func without(all, some []int) []int {
	return slices.DeleteFunc(slices.Clone(all), func(x int) bool { return slices.Contains(some, x) })
}

func (p plain) all() []int { return appendRanks(nil, len(p.scores)) }

func (p plain) scaled(x int) float64 {
	high, low := slices.Max(p.scores), slices.Min(p.scores)
	if high == low {
		return 1
	}
	return (p.scores[x] - low) / (high - low)
}

func (p plain) nearest(x int, among []int) float64 {
	gap := math.Inf(1)
	for _, y := range among {
		gap = min(gap, p.dist[x][y])
	}
	return gap
}

func (p plain) total(set []int) (sum float64) {
	for at, x := range set {
		for _, y := range set[:at] {
			sum += p.dist[x][y]
		}
	}
	return sum
}

func (p plain) tree(order []int) (level, parent []int) {
	level, parent = make([]int, len(order)), make([]int, len(order))
	for at, x := range order[1:] {
		in := slices.Sorted(slices.Values(order[:at+1]))
		tooNear := func(y int) bool { return p.dist[x][y] < math.Ldexp(1, -max(level[x], level[y])) }
		for level[x] = 1; level[x] < 32 && slices.ContainsFunc(in, tooNear); {
			level[x]++
		}
		in = slices.DeleteFunc(in, func(y int) bool { return level[y] >= level[x] })
		parent[x] = best(in, func(y int) float64 { return -p.dist[x][y] })
	}
	return level, parent
}

func (p plain) cover(method string, order []int, k int) []int {
	level, parent := p.tree(order)
	upTo := func(l int) []int { return slices.DeleteFunc(p.all(), func(x int) bool { return level[x] > l }) }
	l := 0
	for len(upTo(l)) < k {
		l++
	}
	descendants := make([]float64, len(order))
	for _, x := range order {
		for x != order[0] {
			x = parent[x]
			descendants[x]++
		}
	}
	chosen := upTo(l - 1)
	for len(chosen) < k {
		chosen = append(chosen, best(without(upTo(l), chosen), func(x int) float64 {
			switch method {
			case "pct-r":
				return p.scores[x]
			case "pct-d":
				return p.nearest(x, chosen)
			}
			return descendants[x]
		}))
	}
	return chosen
}

func (p plain) shuffled(seed int, userKey uint64) []int {
	order, stream := p.all(), rng.New("cover tree", seed).For(userKey)
	for at := range order {
		drawn := at + stream.Below(len(order)-at)
		order[at], order[drawn] = order[drawn], order[at]
	}
	return order
}

func (p plain) swap(k int, slack float64) []int {
	chosen := p.all()[:k:k]
	for _, x := range p.all()[k:] {
		worstFirst := slices.Clone(chosen)
		slices.Reverse(worstFirst)
		out := best(worstFirst, func(y int) float64 { return p.total(without(chosen, []int{y})) })
		if p.scores[out]-p.scores[x] > slack*(slices.Max(p.scores)-slices.Min(p.scores)) {
			break
		}
		if swapped := append(without(chosen, []int{out}), x); p.total(swapped) > p.total(chosen) {
			chosen = swapped
		}
	}
	return chosen
}

func (p plain) greedy(k int) []int {
	keep := func(bound float64) (kept []int) {
		for x := range p.scores {
			if p.nearest(x, kept) >= bound {
				kept = append(kept, x)
			}
		}
		return kept
	}
	low, high := 0.0, 1.0
	for range 20 {
		if middle := (low + high) / 2; len(keep(middle)) >= k {
			low = middle
		} else {
			high = middle
		}
	}
	return keep(low)[:k]
}

// bruteForce tries every completion of path, in order of rank.
func (p plain) bruteForce(path []int, from, k int) (found []int) {
	if len(path) == k {
		return slices.Clone(path)
	}
	for x := from; x+k-len(path) <= len(p.scores); x++ {
		if set := p.bruteForce(append(path, x), x+1, k); found == nil || p.total(set) > p.total(found) {
			found = set
		}
	}
	return found
}

func (p plain) mmr(k int, lambda float64) []int {
	chosen := []int{0}
	for len(chosen) < k {
		chosen = append(chosen, best(without(p.all(), chosen), func(x int) float64 {
			return float64(lambda*p.scaled(x)) + float64((1-lambda)*p.nearest(x, chosen))
		}))
	}
	return chosen
}

func (p plain) choose(d *Diversifier, userKey uint64, k int) (chosen []int) {
	switch {
	case len(p.scores) <= k || d.Name == "none":
		chosen = p.all()[:min(k, len(p.scores))]
	case d.Name == "ct":
		chosen = p.cover(d.Name, p.shuffled(d.seed, userKey), k)
	case d.Name == "swap":
		chosen = p.swap(k, d.values["slack"])
	case d.Name == "greedy":
		chosen = p.greedy(k)
	case d.Name == "optd":
		chosen = p.bruteForce(nil, 0, k)
	case d.Name == "mmr":
		chosen = p.mmr(k, d.values["lambda"])
	default:
		chosen = p.cover(d.Name, p.all(), k)
	}
	return slices.Sorted(slices.Values(chosen))
}

func (p plain) rep(x int, shown []int) int {
	if slices.Contains(shown, x) {
		return x
	}
	if above, _ := slices.BinarySearch(shown, x); above > 0 {
		shown = shown[:above]
	}
	return best(shown, func(y int) float64 { return -p.dist[x][y] })
}
