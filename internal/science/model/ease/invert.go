package ease

import (
	"context"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/vec"
)

const size = vec.TileSize

// symmetric is a symmetric matrix, held as the tiles on and below its diagonal.
// It is padded to whole tiles with an identity matrix.
type symmetric struct {
	side  int // in tiles
	tiles []vec.Tile
}

func newSymmetric(n int) *symmetric {
	side := (n + size - 1) / size
	m := &symmetric{side, make([]vec.Tile, side*(side+1)/2)}
	for i := n; i < side*size; i++ {
		*m.at(i, i) = 1
	}
	return m
}

// tile returns a tile that is not above the diagonal.
func (m *symmetric) tile(row, column int) *vec.Tile { return &m.tiles[row*(row+1)/2+column] }

// at returns where an entry is held. A tile on the diagonal holds both of its halves.
func (m *symmetric) at(row, column int) *float64 {
	r, c := uint(row), uint(column)
	if r/size < c/size {
		r, c = c, r
	}
	return &m.tile(int(r/size), int(c/size))[r%size][c%size]
}

// scaleColumns copies a piece of one tile, from row and column on, into dst,
// with each column times its scale.
func (m *symmetric) scaleColumns(dst []vec.Lanes, row, column int, scale *[vec.LaneCount]float64) {
	if row/size >= column/size {
		tile := m.tile(row/size, column/size)
		for r := range dst {
			for lane, x := range tile[r][column%size:][:vec.LaneCount] {
				dst[r][lane] = float32(x * scale[lane])
			}
		}
		return
	}
	tile := m.tile(column/size, row/size)
	for lane, factor := range scale {
		for r, x := range tile[column%size+lane][:len(dst)] {
			dst[r][lane] = float32(x * factor)
		}
	}
}

// invert replaces a positive definite matrix by the negative of its inverse,
// with the sweep operator (Goodnight 1979), a tile at a time. That takes n³
// operations, nearly all in products of tiles, and no second matrix. Each tile
// gets the same operations in the same order, whatever the threads.
func (m *symmetric) invert(ctx context.Context, threads int) error {
	// across[i] is the tile in the pivot's row and column i, before the step.
	across := make([]vec.Tile, m.side)
	scratch := parallel.Scratch(threads, func() *[2]vec.Tile { return new([2]vec.Tile) })
	for k := range m.side {
		pivot := m.tile(k, k)
		err := parallel.Ranges(ctx, threads, m.side, 1, func(_, n, _ int) error {
			switch i := (k + n) % m.side; { // the pivot takes longest, so it starts first
			case i == k:
				sweep(pivot)
			case i < k:
				across[i] = *m.tile(k, i)
			default:
				across[i].Transpose(m.tile(i, k))
			}
			return nil
		})
		if err != nil {
			return err
		}
		err = parallel.Ranges(ctx, threads, m.side, 1, func(thread, n, _ int) error {
			if i := m.side - 1 - n; i != k { // the longest rows start first
				m.eliminate(i, k, across, scratch(thread))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eliminate does step k for tile row i, once the pivot has been swept.
func (m *symmetric) eliminate(i, k int, across []vec.Tile, scratch *[2]vec.Tile) {
	// solved is pivot⁻¹ · across[i], and factor its transpose.
	solved, factor := &scratch[0], &scratch[1]
	*solved = vec.Tile{}
	solved.SubtractProduct(m.tile(k, k), &across[i])
	factor.Transpose(solved)
	for j := range i + 1 {
		if j != k {
			m.tile(i, j).SubtractProduct(factor, &across[j])
		}
	}
	if i < k {
		*m.tile(k, i) = *solved
	} else {
		*m.tile(i, k) = *factor
	}
}

// sweep replaces a positive definite tile by the negative of its inverse.
func sweep(t *vec.Tile) {
	for k := range t {
		pivot, inverse := t[k], 1/t[k][k]
		for i := range t {
			row, factor := &t[i], float64(pivot[i]*inverse)
			for j, x := range pivot[:i+1] {
				row[j] -= float64(factor * x)
			}
		}
		for i, x := range pivot {
			t[i][k], t[k][i] = x*inverse, x*inverse
		}
		t[k][k] = -inverse
		// Only the lower half is kept up, so complete the next pivot's row.
		for i := k + 2; i < size; i++ {
			t[k+1][i] = t[i][k+1]
		}
	}
	for i := range t {
		for j := range i {
			t[j][i] = t[i][j]
		}
	}
}
