package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meander/meander/internal/numeric/vec"
)

func TestTilesGiveTheSumsOfTheRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, c := range []struct {
		rows, columns, oneIn int
		tiled                bool
	}{{1, 1, 1, true}, {3, 1024, 1, true}, {61, 1300, 9, true}, {40, 3000, 500, false}} {
		rows, src := make([][]uint32, c.rows), make([]vec.Lanes, c.columns)
		for column := range src {
			for lane := range vec.LaneCount {
				src[column][lane] = float32(random.IntN(99)) // so that no sum is rounded
			}
			for row := range rows {
				if row != 2 && random.IntN(c.oneIn) == 0 {
					rows[row] = append(rows[row], uint32(column))
				}
			}
		}
		matrix, want := NewCSR(rows), make([]vec.Lanes, c.rows)
		vec.SumRows(want, src, matrix.Start, matrix.Edge)
		tiled := NewTiled(matrix, c.columns)
		vec.OnEachPath(func(path vec.Path) {
			got := slices.Repeat([]vec.Lanes{{7}}, c.rows)
			tiled.Mul(got, src, new(TileRoom))
			if !slices.Equal(got, want) || (tiled.tiles != nil) != c.tiled {
				t.Errorf("%+v on %v: %d tiles give %v, not %v", c, path, len(tiled.tiles), got[0], want[0])
			}
		})
	}
}
