package sparse

import "github.com/meander/meander/internal/numeric/vec"

// Gram multiplies vectors by Back·Aᵀ·Through·A without building that matrix,
// where A holds zeros and ones, and Back and Through are diagonal. It takes
// sixteen vectors at a time, one in each lane, and no lane touches another.
//
// With Through = r² and Back = c², it is the Gram matrix of r·A·c, for vectors
// that are held multiplied by c.
type Gram struct {
	Rows, Columns CSR       // of A
	Through, Back []float32 // by row, and by column
}

// piece is as many Lanes as stay in a core's first cache between two loops.
const piece = 128

// Cost estimates the nanoseconds of one product by A or by Aᵀ, for all lanes.
func (g Gram) Cost() float64 {
	nodes, perEdge := float64(g.Rows.Len()+g.Columns.Len()), 0.6
	if nodes > 500_000 { // beyond the caches
		perEdge = 2
	}
	return perEdge*float64(len(g.Rows.Edge)) + 4*nodes
}

// Spread is the first half of a product: it sets middle to Through·A·x.
func (g Gram) Spread(middle, x []vec.Lanes) {
	for from := 0; from < len(middle); from += piece {
		sumScaled(middle[from:min(from+piece, len(middle))], x, g.Rows, g.Through, from)
	}
}

// SpreadFew is [Gram.Spread] for an x that is zero but in the given columns,
// which ascend. It rounds differently.
func (g Gram) SpreadFew(middle, x []vec.Lanes, columns []uint32) {
	clear(middle)
	for _, column := range columns {
		vec.AddLanesAt(middle, g.Columns.Row(column), &x[column])
	}
	vec.ScaleLanes(vec.Flat(middle), vec.Flat(middle), g.Through, vec.LaneCount, vec.LaneCount)
}

// Collect is the second half: it sets dst to Back·Aᵀ·middle.
func (g Gram) Collect(dst, middle []vec.Lanes) { g.Recur(dst, middle, nil, nil, 1, 0) }

// Recur is [Gram.Collect] for a step of Chebyshev's recurrence: it sets dst to
// a·Back·Aᵀ·middle + b·last − before. A nil vector is zero. dst is none of the others.
func (g Gram) Recur(dst, middle, last, before []vec.Lanes, a, b float32) {
	for from := 0; from < len(dst); from += piece {
		to := min(from+piece, len(dst))
		sumScaled(dst[from:to], middle, g.Columns, g.Back, from)
		sum := vec.Flat(dst[from:to])
		if last != nil {
			vec.Affine(sum, sum, a, 0)
			vec.AddScaled(sum, vec.Flat(last[from:to]), b)
		}
		if before != nil {
			vec.AddScaled(sum, vec.Flat(before[from:to]), -1)
		}
	}
}

// sumScaled sets dst to the scaled sums of c's rows from first on.
func sumScaled(dst, src []vec.Lanes, c CSR, scale []float32, first int) {
	vec.SumRows(dst, src, c.Start[first:], c.Edge)
	vec.ScaleLanes(vec.Flat(dst), vec.Flat(dst), scale[first:][:len(dst)], vec.LaneCount, vec.LaneCount)
}
