package neighbor

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/meander/meander/internal/numeric/sparse"
)

// Overlaps finds the rows that share columns with a given one, such as the items
// that share users with an item, leaving out only rows that cannot be among its
// nearest.
//
// A column with n rows would cost n² steps in all, so one user with a whole
// catalogue could take minutes. The longest columns are therefore crowds, which
// are not read in full. Rows that are in the same crowds, and that share nothing
// else with the given row, have equal overlaps, and are ordered by their appeal
// alone. So only the first few of them, the leaders, can be among the nearest.
type Overlaps struct {
	// Ordered is for a caller whose results depend on the order of the rows: they
	// then come as from sparse.Sum's Take, which is slower on a sparse graph.
	Ordered bool

	columns *sparse.Marked
	through []float32 // what each column adds to an overlap

	crowds  []uint32 // columns, the longest first
	leaders [][]uint32
	// follows has, for each row that is no leader, a bit for each of its crowds.
	follows []uint32
}

// mostCrowds is the number of bits in Overlaps.follows.
const mostCrowds = 32

// crowdsOf returns the columns that are so much longer than the keep rows wanted
// that most of reading them is wasted.
func crowdsOf(columns sparse.CSR, keep int) (crowds []uint32) {
	for column := range uint32(columns.Len()) {
		if columns.Degree(column) > 64*keep {
			crowds = append(crowds, column)
		}
	}
	slices.SortStableFunc(crowds, func(a, b uint32) int { return columns.Degree(b) - columns.Degree(a) })
	return crowds[:min(len(crowds), mostCrowds)]
}

// newOverlaps prepares to find each row's keep nearest. Of two rows with equal
// overlaps, the nearer is that with more appeal, and then the lower.
func newOverlaps(columns sparse.CSR, through, appeal []float32, keep int) *Overlaps {
	o := &Overlaps{columns: sparse.NewMarked(columns, len(appeal)), through: through, crowds: crowdsOf(columns, keep)}
	if len(o.crowds) == 0 {
		return o
	}
	o.leaders, o.follows = make([][]uint32, len(o.crowds)), make([]uint32, len(appeal))
	var members []uint32
	for n, column := range o.crowds {
		for _, row := range columns.Row(column) {
			if o.follows[row] == 0 {
				members = append(members, row)
			}
			o.follows[row] |= 1 << n
		}
	}
	slices.SortFunc(members, func(a, b uint32) int { return cmp.Or(cmp.Compare(appeal[b], appeal[a]), cmp.Compare(a, b)) })
	ahead := map[uint32]int{} // by set of crowds
	for _, row := range members {
		set := o.follows[row]
		if ahead[set] > keep { // one more than keep, as one may be the given row itself
			continue
		}
		ahead[set]++
		for o.follows[row] = 0; set != 0; set &= set - 1 {
			n := bits.TrailingZeros32(set)
			o.leaders[n] = append(o.leaders[n], row)
		}
	}
	return o
}

// NewCounts prepares to count the columns that rows share, for finding each row's
// keep nearest where, of two with equal counts, the shorter is the nearer.
func NewCounts(rows, columns sparse.CSR, keep int) *Overlaps {
	appeal := rows.ByDegree(func(degree float64) float64 { return -degree })
	return newOverlaps(columns, slices.Repeat([]float32{1}, columns.Len()), appeal, keep)
}

// With returns rows, and the sum of through over those of own that each has.
// Both are sum's, as from its Take.
func (o *Overlaps) With(sum *sparse.Sum, own []uint32) (rows []uint32, shared []float32) {
	crowds, least := uint32(0), math.MaxInt
	if len(o.crowds) > 0 {
		least = o.columns.Degree(o.crowds[len(o.crowds)-1])
	}
	for _, column := range own {
		if o.columns.Degree(column) >= least {
			if n := slices.Index(o.crowds, column); n >= 0 {
				sum.Queue(o.leaders[n], nil, o.through[column])
				crowds |= 1 << n
				continue
			}
		}
		sum.QueueRow(o.columns, column, o.through[column])
	}
	if o.Ordered {
		sum.AddQueued()
		rows, shared = sum.Take()
	} else {
		rows, shared = sum.TakeQueued()
	}
	if crowds != 0 {
		for n, row := range rows {
			for set := o.follows[row] & crowds; set != 0; set &= set - 1 {
				shared[n] += o.through[o.crowds[bits.TrailingZeros32(set)]]
			}
		}
	}
	return rows, shared
}

// steps estimates how many rows are read for each column.
func steps(columns sparse.CSR, rows, keep int) []float32 {
	// A bitmap is read in the time of one row in 24.
	read, crowds := columns.ByDegree(func(degree float64) float64 { return min(degree, 10+float64(rows)/24) }), crowdsOf(columns, keep)
	for _, column := range crowds {
		read[column] = min(read[column], float32(keep*len(crowds)*len(crowds)))
	}
	return read
}

// searchCost estimates the nanoseconds for finding the keep nearest of n rows,
// in that many steps.
func searchCost(steps, n float64, keep int) float64 {
	reached := steps * n / (steps + n)
	return steps/2 + min(n/16, 4*steps) + 2*reached + 30*min(reached, float64(keep))
}
