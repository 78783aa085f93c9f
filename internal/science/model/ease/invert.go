package ease

import (
	"context"
	"math"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
)

// tile is the side of the squares that the inverse is taken in, a multiple of band.
const tile = 128

// symmetric is a symmetric matrix, held as strips of tile columns, each from the
// diagonal down. A tile on the diagonal holds both of its halves.
type symmetric[F dense.Float] []dense.Matrix[F]

// tile returns a view of any tile.
func (m symmetric[F]) tile(row, column int) dense.Matrix[F] {
	if row < column {
		return m.tile(column, row).T()
	}
	top := (row - column) * tile
	return m[column].SliceRows(top, top+m[row].Cols)
}

// invert replaces a positive definite matrix by the negative of its inverse,
// with the sweep operator (Goodnight 1979), a tile at a time. That takes n³/2
// multiply-adds, nearly all in products of matrices, and no second matrix.
//
// Step k takes W·D⁻¹·Wᵀ from the rest, where W is column k and D its tile on the
// diagonal. It does so as Z·Zᵀ, with Z = W·Rᵀ and D⁻¹ = Rᵀ·R, which loses far
// fewer digits than multiplying by D⁻¹.
func (m symmetric[F]) invert(ctx context.Context, threads int, progress func(float64)) error {
	if len(m) == 0 {
		return nil
	}
	n := m[0].Rows
	room := dense.New[F](n, tile)
	spare := parallel.Scratch(threads, func() *[tile * tile]F { return new([tile * tile]F) })
	for k := range m {
		pivot := m.tile(k, k)
		exact := dense.Convert[float64](pivot)
		invertRoot(exact)
		root, z := dense.Convert[F](exact), room.SliceCols(0, pivot.Cols)
		forth, back := dense.Pack(root.T()), dense.Pack(root)
		err := parallel.Ranges(ctx, threads, n, tile, func(thread, top, bottom int) error {
			if top/tile == k {
				clear(pivot.Data[:pivot.Rows*pivot.Cols])
				dense.MulSub(pivot, root.T(), root, 1)
				return nil
			}
			w, solved := m.tile(top/tile, k), dense.Of(spare(thread)[:], bottom-top, z.Cols)
			forth.Mul(z.SliceRows(top, bottom), w)
			back.Mul(solved, z.SliceRows(top, bottom))
			dense.Copy(w, solved)
			return nil
		})
		if err != nil {
			return err
		}
		err = parallel.Ranges(ctx, threads, len(m), 1, func(_, column, _ int) error {
			m.eliminate(column, k, z)
			return nil
		})
		if err != nil {
			return err
		}
		progress(float64(k+1) / float64(len(m)))
	}
	return nil
}

// eliminate takes Z·Zᵀ from one strip, except in row and column k.
func (m symmetric[F]) eliminate(column, k int, z dense.Matrix[F]) {
	strip, left := m[column], column*tile
	subtract := func(top, bottom int) {
		dense.MulSub(strip.SliceRows(top-left, bottom-left), z.SliceRows(top, bottom), z.SliceRows(left, left+strip.Cols).T(), 1)
	}
	if column < k {
		subtract(left, k*tile)
		subtract(k*tile+z.Cols, z.Rows)
	} else if column > k {
		subtract(left, z.Rows)
	}
}

// invertRoot replaces a positive definite matrix by R, the inverse of its lower
// Cholesky factor, half by half.
func invertRoot(m dense.Matrix[float64]) {
	n, half := m.Rows, m.Rows/2
	if n == 1 {
		m.Data[0] = 1 / math.Sqrt(m.Data[0])
		return
	}
	first, corner, second := m.Slice(0, half, 0, half), m.Slice(half, n, 0, half), m.Slice(half, n, half, n)
	factor := dense.New[float64](n-half, half)
	invertRoot(first)
	dense.Mul(factor, corner, first.T(), 1)
	dense.MulSub(second, factor, factor.T(), 1)
	invertRoot(second)
	dense.Mul(corner, factor, first, 1)
	clear(factor.Data)
	dense.MulSub(factor, second, corner, 1)
	dense.Copy(corner, factor)
	for row := range half {
		clear(m.Row(row)[half:])
	}
}
