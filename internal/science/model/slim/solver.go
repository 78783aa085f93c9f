package slim

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/neighbor"
	"github.com/meander/meander/internal/science/rank"
)

// The descent ends when a sweep's squared steps are a small share of the squared
// weights, in every lane. The rough share leaves them within about 1% of the
// optimum. The fine one takes twice the sweeps, and is for where those are cheap.
const (
	rough, fine = 1e-3, 1e-8
	cheapEdges  = 100_000 // in a sweep
	mostSweeps  = 100
)

// solver runs coordinate descent for sixteen items at once, one in each lane. It
// keeps the residuals, so that it needs no item-by-item matrix.
type solver struct {
	*problem
	residual []vec.Lanes // by user; zero between groups

	targets []uint32
	others  []uint32    // the candidates of any of targets
	weights []vec.Lanes // for each of others
	order   []int       // positions in others

	sum    *sparse.Sum
	listed []bool // by item, whether it is in others
	found  []uint32
	top    rank.Top
	column []float32
	pull   [1]vec.Lanes
	change vec.Lanes
}

func (p *problem) newSolver() *solver {
	items := p.Items.Len()
	return &solver{problem: p, residual: make([]vec.Lanes, p.Users.Len()), sum: sparse.NewSum(items), listed: make([]bool, items)}
}

// solve returns the greatest weights of each of targets.
func (s *solver) solve(targets []uint32) []neighbor.List {
	s.start(targets)
	edges, tolerance := sparse.Edges(s.Items, s.others), float32(rough)
	if edges < cheapEdges {
		tolerance = fine
	}
	// Items are so alike that any fixed order takes several times as many sweeps.
	random := rng.New("slim", 0)
	for range mostSweeps {
		shuffle(s.order, &random)
		if s.sweep(tolerance) {
			break
		}
	}
	s.clean(edges)

	lists := make([]neighbor.List, len(targets))
	s.column = array.Resize(s.column, len(s.others))
	for lane := range lists {
		for n := range s.column {
			if s.column[n] = s.weights[n][lane]; s.column[n] == 0 {
				s.column[n] = model.None
			}
		}
		others, weights := s.top.Best(s.others, s.column, s.keep)
		lists[lane] = neighbor.List{Items: slices.Clone(others), Weights: slices.Clone(weights)}
	}
	return lists
}

// start sets every weight to zero.
func (s *solver) start(targets []uint32) {
	s.targets, s.others, s.order = targets, s.others[:0], s.order[:0]
	for lane, target := range targets {
		for _, user := range s.Items.Row(target) {
			s.residual[user][lane] = 1
		}
		s.found = s.candidates(s.found[:0], s.sum, target)
		for _, item := range s.found {
			if !s.listed[item] {
				s.listed[item], s.order, s.others = true, append(s.order, len(s.others)), append(s.others, item)
			}
		}
	}
	s.weights = array.Resize(s.weights, len(s.others))
	clear(s.weights)
}

// clean leaves residual and listed as start needs them. edges are those of others.
func (s *solver) clean(edges int) {
	for _, item := range s.others {
		s.listed[item] = false
	}
	if edges > len(s.residual) {
		clear(s.residual)
		return
	}
	for _, item := range slices.Concat(s.targets, s.others) {
		for _, user := range s.Items.Row(item) {
			s.residual[user] = vec.Lanes{}
		}
	}
}

// sweep moves each weight in turn to its best value, and reports whether they have settled.
func (s *solver) sweep(tolerance float32) (settled bool) {
	var moved, size vec.Lanes
	l1, l2 := float32(s.l1), float32(s.l2)
	for _, n := range s.order {
		item, w := s.others[n], &s.weights[n]
		vec.SumRows(s.pull[:], s.residual, s.Items.Start[item:], s.Items.Edge)
		if lane := slices.Index(s.targets, item); lane >= 0 {
			s.pull[0][lane] = 0 // so that an item's weight on itself stays zero
		}
		curve := float32(s.Items.Degree(item)) + l2
		step := 1 / curve
		for lane, pull := range &s.pull[0] {
			next := max(0, w[lane]+float32((pull-l1-float32(l2*w[lane]))*step))
			change := w[lane] - next
			s.change[lane], w[lane] = change, next
			moved[lane] += float32(curve * change * change)
			size[lane] += float32(curve * next * next)
		}
		if s.change != (vec.Lanes{}) {
			vec.AddLanesAt(s.residual, s.Items.Row(item), &s.change)
		}
	}
	for lane := range moved {
		if moved[lane] > tolerance*size[lane] {
			return false
		}
	}
	return true
}
