package diversify

import (
	"fmt"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/param"
)

var optd = &Method{
	Name:   "optd",
	Doc:    "The items with the greatest total distance, found exactly, whatever their scores.",
	Params: []param.Spec{candidates},
	check:  checkSearch,
	// The bound leaves a small share of the search, which shrinks as it grows.
	steps: func(n, k float64) float64 { return n*n + searchSize(int(n), int(k))/1000 },
	choose: func(p *Pool, _ *Diversifier, n, k int, chosen []int) []int {
		return append(chosen, p.search.farthest(p, n, k)...)
	},
}

// largestSearch bounds [searchSize]. It admits the paper's largest case, 5 of 100.
const largestSearch = 1e10

// searchSize returns the steps of a search for k of n in which the bound prunes
// nothing: C(n+1, k) partial choices, at about k² steps each.
func searchSize(n, k int) float64 {
	size := float64(k * k)
	for i := range k {
		size *= float64(n+1-i) / float64(k-i)
	}
	return size
}

func checkSearch(n, k int) error {
	most := n
	for most > k && searchSize(most, k) > largestSearch {
		most--
	}
	if most < n {
		return fmt.Errorf("optd searches every way to choose %d of %d candidates, which are too many to finish; "+
			"with this k, set candidates to %d or less, or use pct-d", k, n, most)
	}
	return nil
}

// search finds the k candidates with the greatest total distance, by branch and
// bound. It tries sets in order of rank, so the first of equal sets wins.
type search struct {
	pool *Pool
	n, k int
	// reach[x·k+j] is the sum of the j greatest distances from x.
	reach   []distance.Sum
	options []option // a stack of each depth's options
	top     []distance.Sum

	path, best []int
	toBeat     distance.Sum
}

// option is a candidate that may still be chosen.
type option struct {
	rank int
	gain distance.Sum // its total distance to those on the path
}

func (s *search) farthest(p *Pool, n, k int) []int {
	s.pool, s.n, s.k = p, n, k
	s.reach, s.options = array.Resize(s.reach, n*k), array.Resize(s.options, n*(k+1))
	for x := range n {
		s.options[x] = option{rank: x}
		s.top = s.top[:0]
		for _, d := range p.row(x, n) {
			s.keepTop(distance.Sum(d), k)
		}
		sum := distance.Sum(0)
		for j, d := range s.top {
			s.reach[x*k+j] = sum
			sum += d
		}
	}
	s.toBeat = s.guess() - 1
	s.extend(0, s.options[:n])
	return s.best
}

// guess returns the total of a good set, which lets the search prune from its start.
func (s *search) guess() distance.Sum {
	p, total := s.pool, distance.Sum(0)
	s.best = chooseBySwaps(p, anySwap, s.n, s.k, s.best[:0])
	for _, x := range s.best {
		total += p.totals[x]
	}
	return total / 2
}

var anySwap = &Diversifier{values: map[string]float64{"slack": 1}}

// keepTop adds value to s.top, which holds the most greatest so far, descending.
func (s *search) keepTop(value distance.Sum, most int) {
	at := len(s.top)
	if at < most {
		s.top = append(s.top, value)
	} else if at--; value <= s.top[at] {
		return
	}
	for ; at > 0 && s.top[at-1] < value; at-- {
		s.top[at] = s.top[at-1]
	}
	s.top[at] = value
}

// extend tries every way to complete the path, whose total distance is given,
// from options.
func (s *search) extend(total distance.Sum, options []option) {
	left := s.k - len(s.path)
	if left == 1 {
		for _, o := range options {
			if total+o.gain > s.toBeat {
				s.toBeat, s.best = total+o.gain, append(append(s.best[:0], s.path...), o.rank)
			}
		}
		return
	}
	options = s.promising(total, options, left)
	next := s.options[(len(s.path)+1)*s.n:]
	for at := 0; at+left <= len(options); at++ {
		taken, rest := options[at], options[at+1:]
		row := s.pool.row(taken.rank, s.n)
		for n, o := range rest {
			next[n] = option{o.rank, o.gain + distance.Sum(row[o.rank])}
		}
		s.path = append(s.path, taken.rank)
		s.extend(total+taken.gain, next[:len(rest)])
		s.path = s.path[:len(s.path)-1]
	}
}

// promising drops the options that are in no completion better than the best yet.
//
// An option adds its gain, and half of its distances to the other left−1 still
// to be chosen, which are at most its greatest. All is doubled to stay whole.
func (s *search) promising(total distance.Sum, options []option, left int) []option {
	atMost := func(o option) distance.Sum { return 2*o.gain + s.reach[o.rank*s.k+left-1] }
	s.top = s.top[:0]
	for _, o := range options {
		s.keepTop(atMost(o), left)
	}
	needed := 2 * (s.toBeat - total)
	for _, value := range s.top[:left-1] {
		needed -= value
	}
	kept := options[:0]
	if s.top[left-1] > needed {
		for _, o := range options {
			if atMost(o) > needed {
				kept = append(kept, o)
			}
		}
	}
	return kept
}
