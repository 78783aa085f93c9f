package sparse

import (
	"slices"

	"github.com/meander/meander/internal/numeric/vec"
)

// These choose between ways that round differently, so they are part of the results.
const (
	// tileColumns of [vec.Lanes] stay in a core's first cache.
	tileColumns = 512
	// leastInTile is the mean number of a row's edges in a tile from which tiles pay.
	leastInTile = 5
	// maxTiledEdges bounds the memory of the tiles, at a little over 2 bytes an edge.
	maxTiledEdges = 8 << 20
)

// Tiled is a matrix of zeros and ones, laid out for many products with sixteen
// vectors. If it is dense enough, its columns are cut into tiles, so that what a
// product reads at random stays in the first cache. It is read-only.
type Tiled struct {
	rows  CSR
	tiles []tile
}

// tile has the parts of the rows that lie in a range of columns. Rows of nearly
// one length are bundled, and padded with the column tileColumns.
type tile struct {
	bundles []vec.Bundle
	edges   []vec.BundleEdges
}

// TileRoom is a thread's room for [Tiled.Mul]. Its zero value is ready.
type TileRoom struct{ src []vec.Lanes }

// Tiles reports whether [NewTiled] cuts a matrix into tiles.
func Tiles(c CSR, columns int) bool {
	return len(c.Edge) <= maxTiledEdges && len(c.Edge)*tileColumns >= leastInTile*c.Len()*columns
}

// NewTiled lays out ascending rows.
func NewTiled(c CSR, columns int) *Tiled {
	t := &Tiled{rows: c}
	if !Tiles(c, columns) {
		return t
	}
	from, to := slices.Clone(c.Start[:c.Len()]), make([]uint32, c.Len())
	for first := uint32(0); int(first) < columns; first += tileColumns {
		for row, at := range from {
			for end := c.Start[row+1]; at < end && c.Edge[at] < first+tileColumns; {
				at++
			}
			to[row] = at
		}
		t.tiles = append(t.tiles, newTile(c.Edge, from, to))
		from, to = to, from
	}
	return t
}

// newTile takes where each row's part starts and ends in edge.
func newTile(edge, from, to []uint32) (t tile) {
	missing := CSR{Start: make([]uint32, len(from)+1), Edge: make([]uint32, len(from))}
	for row := range from {
		missing.Start[row+1], missing.Edge[row] = uint32(row+1), tileColumns-(to[row]-from[row])
	}
	byLength, _ := missing.Transpose(tileColumns+1, nil)
	longestFirst, total := byLength.Edge[:byLength.Start[tileColumns]], uint32(0)
	for rows := range slices.Chunk(longestFirst, vec.BundleRows) {
		b := vec.Bundle{Length: to[rows[0]] - from[rows[0]]}
		copy(b.Rows[:], rows) // the others add nothing to row 0
		t.bundles, total = append(t.bundles, b), total+b.Length
	}

	var padding vec.BundleEdges
	for k := range padding {
		padding[k] = tileColumns * vec.LaneCount
	}
	t.edges = slices.Repeat([]vec.BundleEdges{padding}, int(total))
	edges := t.edges
	for n, b := range t.bundles {
		for k, row := range b.Rows[:min(vec.BundleRows, len(longestFirst)-n*vec.BundleRows)] {
			for at, column := range edge[from[row]:to[row]] {
				edges[at][k] = uint16(column % tileColumns * vec.LaneCount)
			}
		}
		edges = edges[b.Length:]
	}
	return t
}

// Mul sets each of dst to the sum of the src that its row lists.
func (t *Tiled) Mul(dst, src []vec.Lanes, room *TileRoom) {
	if t.tiles == nil {
		vec.SumRows(dst, src, t.rows.Start, t.rows.Edge)
		return
	}
	if room.src == nil {
		room.src = make([]vec.Lanes, tileColumns+1)
	}
	clear(dst)
	for n, tile := range t.tiles {
		copy(room.src[:tileColumns], src[n*tileColumns:])
		vec.AddBundles(dst, room.src, tile.bundles, tile.edges)
	}
}
