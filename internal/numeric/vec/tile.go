package vec

//go:generate go run ./gen

import "math"

// TileSize is a multiple of the 6 × 8 block that the assembly keeps in
// registers, and small enough that three tiles fit a core's own cache.
const TileSize = 96

// Tile is a square piece of a matrix, by rows.
type Tile [TileSize][TileSize]float64

var subtractProduct = subtractProductGo

// SubtractProduct takes a·b from c, which is neither of them. Every product is
// fused with its subtraction, which gives the same bits on all processors.
func (c *Tile) SubtractProduct(a, b *Tile) { subtractProduct(c, a, b) }

func subtractProductGo(c, a, b *Tile) {
	for i := range c {
		for p, x := range &a[i] {
			for j, y := range &b[p] {
				c[i][j] = math.FMA(-x, y, c[i][j])
			}
		}
	}
}

// Transpose sets c to a's transpose. c is not a.
func (c *Tile) Transpose(a *Tile) {
	for i := range c {
		for j := range c[i] {
			c[i][j] = a[j][i]
		}
	}
}
