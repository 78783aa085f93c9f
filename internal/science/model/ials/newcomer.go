package ials

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
)

// newcomerSteps is more than fitSteps, as a newcomer starts from nothing.
const newcomerSteps = 32

// newcomer finds the vector of a user whom the fit has not seen, with the items'
// vectors fixed. It belongs to one thread.
type newcomer struct {
	problem
	items   *dense.Packed[float32]
	weigher model.Weigher
	solver  solver
	user    side // the one user, whose items are numbered from 0 in problem.fixed
}

func newNewcomer(s setting, items, pull *dense.Packed[float32]) *newcomer {
	c := &newcomer{setting: s, others: items.Cols, pull: pull, items: items}
	c.weigher.Weighting, c.user.vectors, c.user.edges.Start = s.weighting, factor.NewTable(1, s.factors), make([]uint32, 2)
	return c
}

func (c *newcomer) solve(dst []float32, h graph.History) {
	count, stride, width := len(h.Items), c.user.vectors.Cols, vec.PanelWidth[float32]()
	c.fixed = dense.Of(array.Resize(c.fixed.Data, count*stride), count, stride)
	c.user.edges.Start[1], c.user.edges.Edge = uint32(count), array.Resize(c.user.edges.Edge, count)
	for n, item := range h.Items {
		row, column := c.fixed.Row(n), int(item)%width
		panel := c.items.Panel(int(item) - column)
		for f := range c.factors {
			row[f] = panel.At(f, column)
		}
		clear(row[c.factors:])
		c.user.edges.Edge[n] = uint32(n)
	}
	c.user.weights = c.weigher.Of(h)
	clear(c.user.vectors.Data)
	c.solver.solve(&c.problem, c.user, 0, 1, newcomerSteps)
	copy(dst, c.user.vectors.Data)
}
