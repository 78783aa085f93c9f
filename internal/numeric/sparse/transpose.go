package sparse

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
)

// Transpose returns the reversed edges, each row ascending. Every edge of c must
// be below columns. values, if not nil, holds a number for each edge of c; they
// come back in the order of the reversed edges.
func (c CSR) Transpose(columns int, values []float32) (CSR, []float32) {
	t := newTransposer(c, columns, values, 1)
	t.count(0)
	t.reversed.Start = Allot(t.next, columns)
	t.fill(0)
	return t.reversed, t.moved
}

// TransposeOn is [CSR.Transpose] on several threads.
func (c CSR) TransposeOn(ctx context.Context, threads, columns int, values []float32) (CSR, []float32, error) {
	// Each band's counts take no more memory than an eighth of its edges.
	t := newTransposer(c, columns, values, max(1, min(threads, len(c.Edge)/(8*columns+1))))
	inBands := func(do func(band int)) error {
		return parallel.Ranges(ctx, threads, len(t.next), 1, func(_, band, _ int) error {
			do(band)
			return nil
		})
	}
	if err := inBands(t.count); err != nil {
		return CSR{}, nil, err
	}
	t.reversed.Start = Allot(t.next, columns)
	return t.reversed, t.moved, inBands(t.fill)
}

// transposer is a counting sort. It cuts the rows into bands with about as many
// edges each, and each band fills its own stretch of every reversed row.
type transposer struct {
	CSR
	reversed      CSR
	values, moved []float32
	first         []int      // each band's first row, and then the number of rows
	next          [][]uint32 // by band and column: a count, and then the next place to fill
}

func newTransposer(c CSR, columns int, values []float32, bands int) *transposer {
	t := &transposer{
		CSR: c, reversed: CSR{Edge: make([]uint32, len(c.Edge))},
		values: values, moved: make([]float32, len(values)),
	}
	for band := range bands {
		row, _ := slices.BinarySearch(c.Start, uint32(band*len(c.Edge)/bands))
		t.first, t.next = append(t.first, row), append(t.next, make([]uint32, columns))
	}
	t.first = append(t.first, c.Len())
	return t
}

func (t *transposer) count(band int) {
	if from, to := t.first[band], t.first[band+1]; from < to {
		vec.CountAt(t.next[band], t.Edge[t.Start[from]:t.Start[to]])
	}
}

// Starts is the middle of a counting sort. It turns each bucket's count into the sum of those before it.
func Starts(counts []uint32) {
	sum := uint32(0)
	for n, count := range counts {
		counts[n], sum = sum, sum+count
	}
}

// Allot is [Starts] for a sort in bands. It turns each band's count for each
// bucket into the place where it starts to fill that bucket, and returns the buckets' bounds.
func Allot(counts [][]uint32, buckets int) []uint32 {
	bounds, at := make([]uint32, buckets+1), uint32(0)
	for bucket := range buckets {
		for _, band := range counts {
			at, band[bucket] = at+band[bucket], at
		}
		bounds[bucket+1] = at
	}
	return bounds
}

func (t *transposer) fill(band int) {
	next, edge, moved := t.next[band], t.reversed.Edge, t.moved
	for row := uint32(t.first[band]); int(row) < t.first[band+1]; row++ {
		first := int(t.Start[row])
		for n, column := range t.Row(row) {
			at := next[column]
			next[column], edge[at] = at+1, row
			if len(moved) > 0 {
				moved[at] = t.values[first+n]
			}
		}
	}
}
