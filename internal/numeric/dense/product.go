package dense

import (
	"context"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
)

// Cost estimates the nanoseconds of one core for a float32 product with that many
// multiply-adds. In float64 it is twice as much.
func Cost(terms float64) float64 { return terms / 60 }

// Mul sets c to a·b. c's ColStep is 1, and it overlaps neither of the others.
func Mul[F Float](c, a, b Matrix[F], threads int) { product[F]{c: c, a: a, b: b}.run(threads) }

// MulSub is [Mul], but takes the product from c.
func MulSub[F Float](c, a, b Matrix[F], threads int) {
	product[F]{c: c, a: a, b: b, subtract: true}.run(threads)
}

type product[F Float] struct {
	c, a, b  Matrix[F]
	subtract bool
}

// run shares out the longer side of c.
func (p product[F]) run(threads int) {
	if !begin(p.c, p.a, p.b.Rows, p.b.Cols, p.subtract) {
		return
	}
	const leastTerms = 1 << 22 // fewer take less time than waking a thread
	// More pieces even out the threads, but each one reads all of one operand again.
	switch pieces := threads * max(1, min(max(p.c.Rows, p.c.Cols)/(512*max(1, threads)), 4)); {
	case threads <= 1 || p.c.Rows*p.c.Cols*p.a.Cols < leastTerms:
		p.compute()
	case p.c.Rows > p.c.Cols:
		share(threads, p.c.Rows, roundUp(p.c.Rows/pieces+1, vec.PanelRows), func(top, bottom int) {
			product[F]{p.c.SliceRows(top, bottom), p.a.SliceRows(top, bottom), p.b, p.subtract}.compute()
		})
	default:
		share(threads, p.c.Cols, roundUp(max(1, p.c.Cols/pieces), vec.PanelWidth[F]()), func(left, right int) {
			product[F]{p.c.SliceCols(left, right), p.a, p.b.SliceCols(left, right), p.subtract}.compute()
		})
	}
}

func (p product[F]) compute() {
	s, cols := borrow[F](), blockPanels*vec.PanelWidth[F]()
	defer s.release()
	for left := 0; left < p.c.Cols; left += cols {
		right := min(left+cols, p.c.Cols)
		for first := 0; first < p.a.Cols; first += blockDepth {
			last := min(first+blockDepth, p.a.Cols)
			s.b.Pack(p.b.Slice(first, last, left, right))
			if p.subtract {
				for n, x := range s.b.Data {
					s.b.Data[n] = -x
				}
			}
			s.b.multiply(p.c.SliceCols(left, right), p.a.SliceCols(first, last), p.subtract || first > 0)
		}
	}
}

// Gram sets c to aᵀ·a, in about half the time of [Mul]. A tall a is cut into
// chunks of rows, by its shape alone, and their products are added in order.
func Gram[F Float](c, a Matrix[F], threads int) {
	const band, mostChunks = 128, 8
	n := a.Cols
	chunks, bands := max(1, min(a.Rows/(8*max(n, band)), mostChunks)), roundUp(n, band)/band
	parts := []Matrix[F]{c}
	for range chunks - 1 {
		parts = append(parts, New[F](n, n))
	}
	share(threads, bands*chunks, 1, func(task, _ int) {
		chunk, left := task%chunks, task/chunks*band
		rows, right := a.SliceRows(chunk*a.Rows/chunks, (chunk+1)*a.Rows/chunks), min(left+band, n)
		Mul(parts[chunk].Slice(left, n, left, right), rows.SliceCols(left, n).T(), rows.SliceCols(left, right), 1)
	})
	for _, part := range parts[1:] {
		for i := range n {
			row := c.Row(i)
			for j, x := range part.Row(i)[:i+1] {
				row[j] += x
			}
		}
	}
	c.Mirror()
}

// share is [parallel.Ranges] for work that can fail only by a panic, which it passes on.
func share(threads, n, grain int, do func(from, to int)) {
	err := parallel.Ranges(context.Background(), threads, n, grain, func(_, from, to int) error {
		do(from, to)
		return nil
	})
	if err != nil {
		panic(err)
	}
}
