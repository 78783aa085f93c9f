package dense

import (
	"sync"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// A product is taken in blocks of which one from each operand fits a core's own cache.
const (
	blockRows   = 16 * vec.PanelRows
	blockDepth  = 256
	blockPanels = 6
)

// Packed is the right-hand side of a product, in the order in which the kernel
// reads it: panels of [vec.PanelWidth] columns, the last one padded with zeros,
// each held row by row. Threads may share it.
type Packed[F Float] struct {
	Rows, Cols int
	Data       []F
}

// Pack returns a packed copy of b, for use in many products.
func Pack[F Float](b Matrix[F]) *Packed[F] {
	p := new(Packed[F])
	p.Pack(b)
	return p
}

// Resize gives p a shape and any values, in its own memory if that has room.
func (p *Packed[F]) Resize(rows, cols int) {
	p.Rows, p.Cols, p.Data = rows, cols, array.Resize(p.Data, rows*roundUp(cols, vec.PanelWidth[F]()))
}

// Pack replaces p by a copy of b.
func (p *Packed[F]) Pack(b Matrix[F]) {
	p.Resize(b.Rows, b.Cols)
	width := vec.PanelWidth[F]()
	for left := 0; left < b.Cols; left += width {
		panel, cols := p.Panel(left), min(width, b.Cols-left)
		if cols < width {
			clear(panel.Data)
		}
		Copy(panel.SliceCols(0, cols), b.SliceCols(left, left+cols))
	}
}

// Panel returns the panel that starts at column left, with any padding.
func (p *Packed[F]) Panel(left int) Matrix[F] {
	return Of(p.Data[left*p.Rows:], p.Rows, vec.PanelWidth[F]())
}

// Padded returns p with its padding as further columns, without copying.
func (p *Packed[F]) Padded() *Packed[F] {
	return &Packed[F]{p.Rows, roundUp(p.Cols, vec.PanelWidth[F]()), p.Data}
}

// Mul sets c to a·p, on the calling thread.
func (p *Packed[F]) Mul(c, a Matrix[F]) { p.multiply(c, a, false) }

func (p *Packed[F]) multiply(c, a Matrix[F], add bool) {
	if !begin(c, a, p.Rows, p.Cols, add) {
		return
	}
	var s *scratch[F]
	if a.ColStep != 1 || p.Cols%vec.PanelWidth[F]() != 0 {
		s = borrow[F]()
		defer s.release()
	}
	for first := 0; first < p.Rows; first += blockDepth {
		last := min(first+blockDepth, p.Rows)
		for top := 0; top < c.Rows; top += blockRows {
			bottom := min(top+blockRows, c.Rows)
			s.block(c.SliceRows(top, bottom), a.Slice(top, bottom, first, last), p, first, add || first > 0)
		}
	}
}

// begin checks the shapes of c = a·b, and reports whether there are terms to add.
func begin[F Float](c, a Matrix[F], bRows, bCols int, add bool) bool {
	if c.Rows != a.Rows || a.Cols != bRows || bCols != c.Cols || c.ColStep != 1 {
		panic("dense: the shapes do not fit a product")
	}
	if c.Cols > 0 && a.Cols == 0 && !add {
		for i := range c.Rows {
			clear(c.Row(i))
		}
	}
	return c.Rows > 0 && c.Cols > 0 && a.Cols > 0
}

// scratch is one thread's room for a product.
type scratch[F Float] struct {
	a, edge []F
	b       Packed[F]
}

// block multiplies a by b's rows from first on. It needs no room where a is held
// row by row and b is whole panels.
func (s *scratch[F]) block(c, a Matrix[F], b *Packed[F], first int, add bool) {
	if a.ColStep != 1 { // its columns may lie far apart
		s.a = array.Resize(s.a, a.Rows*a.Cols)
		near := Of(s.a, a.Cols, a.Rows)
		Copy(near, a.T())
		a = near.T()
	}
	width := vec.PanelWidth[F]()
	for left := 0; left < c.Cols; left += width {
		panel := b.Data[left*b.Rows+first*width:][:a.Cols*width]
		if left+width <= c.Cols {
			vec.MultiplyPanel(c.Data[left:], a.Data, panel, c.Rows, c.RowStep, a.RowStep, a.ColStep, add)
			continue
		}
		s.edge = array.Resize(s.edge, c.Rows*width)
		rest, padded := c.SliceCols(left, c.Cols), Of(s.edge, c.Rows, width).SliceCols(0, c.Cols-left)
		if add {
			Copy(padded, rest)
		}
		vec.MultiplyPanel(s.edge, a.Data, panel, c.Rows, width, a.RowStep, a.ColStep, add)
		Copy(rest, padded)
	}
}

var spare32, spare64 sync.Pool

func spares[F Float]() *sync.Pool {
	if _, single := any(F(0)).(float32); single {
		return &spare32
	}
	return &spare64
}

func borrow[F Float]() *scratch[F] {
	if s, ok := spares[F]().Get().(*scratch[F]); ok {
		return s
	}
	return new(scratch[F])
}

func (s *scratch[F]) release() { spares[F]().Put(s) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
