package filter

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// engine is what the threads of a pass share. Each of its slices is by item.
//
// Vectors are held divided by pop^(shift+½), which lets gram do without square
// roots, and out multiplies that back in at the end.
type engine struct {
	design    // of the first cell, for all but the coefficients
	weighting model.Weighting
	cells     []recipe // those with the same y side by side
	gram      sparse.Gram
	in, out   []float32

	v             dense.Matrix[float32]
	lowIn, lowOut []float32 // what L multiplies by, before and after V·Vᵀ
}

// recipe is one cell's coefficients of the terms: those of F, then x·L, then y·P, y·P² and so on.
type recipe struct {
	cell     int
	y, score []float32
}

// coefficients returns those of weight·x·F + low·x·L.
func (d design) coefficients(weight float64) []float32 {
	c := narrow(weight, d.direct)
	if d.svd.Factors > 0 {
		c = append(c, float32(d.low))
	}
	return c
}

func narrow(factor float64, x []float64) (scaled []float32) {
	for _, value := range x {
		scaled = append(scaled, float32(factor*value))
	}
	return scaled
}

func newEngine(pass model.Pass, designs []design) *engine {
	g, d := pass.Graph, designs[0]
	e := &engine{
		design: d, weighting: pass.Cells[0].Weighting(),
		gram: sparse.Gram{Rows: g.Users, Columns: g.Items, Through: powers(g.Users, -1), Back: powers(g.Items, -1)},
		in:   powers(g.Items, -d.shift-0.5), out: powers(g.Items, d.shift+0.5),
	}
	for cell, d := range designs {
		e.cells = append(e.cells, recipe{cell, d.coefficients(1), append(d.coefficients(1+d.residual), narrow(1, d.sharpen)...)})
	}
	slices.SortStableFunc(e.cells, func(a, b recipe) int { return slices.Compare(a.y, b.y) })
	if d.svd.Factors > 0 {
		e.v, _ = d.svd.Read(pass.Fitted[d.svd.Fit().Key])
		e.lowIn, e.lowOut = powers(g.Items, -d.lowShift), powers(g.Items, d.lowShift)
		if d.cosine {
			e.lowOut = inverseLengths(e.v)
		}
		vec.Multiply(e.lowOut, e.lowOut, e.in)
	}
	return e
}

// inverseLengths returns 1 over the length of each row, or 0 where the row is
// only rounding error, as for an item in a part of the graph that v leaves out.
func inverseLengths(v dense.Matrix[float32]) []float32 {
	least := 1e-8 * float64(v.Cols) / float64(v.Rows) // of the mean square
	inverses := make([]float32, v.Rows)
	for item := range inverses {
		square := 0.0
		for _, x := range v.Row(item) {
			square += float64(float64(x) * float64(x))
		}
		if square > least {
			inverses[item] = float32(1 / math.Sqrt(square))
		}
	}
	return inverses
}

// cost estimates the nanoseconds that a history takes.
func (d design) cost(g *graph.Graph) float64 {
	halves := max(min(1, len(d.direct)), 2*len(d.direct)-3) + 2*len(d.sharpen)
	items, factors := float64(g.Items.Len()), float64(min(d.svd.Factors, g.Users.Len(), g.Items.Len()))
	products := float64(halves) * sparse.Gram{Rows: g.Users, Columns: g.Items}.Cost() / vec.LaneCount
	return products + dense.Cost(items*factors) + items*(0.2+0.1*float64(len(d.direct)+len(d.sharpen)))
}
