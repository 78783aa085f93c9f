package vec

import (
	"math"
	"slices"
	"testing"
)

func TestMarkedTwins(t *testing.T) {
	twins(t, "addMarked", &addMarked, func(f func([]float32, []Members, []uint32, []float32), m maker) any {
		sum, marks := m.floats(MarkStrip*m.IntN(4)), make([]Members, 12)
		Mark(marks, m.indexes(3000, len(marks)*SetCount))
		f(sum, marks, m.indexes(m.n, 10), m.floats(m.n))
		return sum
	})
}

func TestCountMarkedCountsEveryPlace(t *testing.T) {
	marks, want := make([]Members, 5), make([]float32, 3*MarkStrip)
	bitmaps := [][]uint32{0: {0, 17, 300, 511, 512, 767}, 2: {1, 17, 530}}
	begins := append(slices.Repeat([]uint32{0}, math.MaxUint16+5), 2, 2, 0) // more than a count's 16 bits hold
	for _, begin := range begins {
		Mark(marks[begin:], bitmaps[begin])
		AddAt(want, bitmaps[begin], 1)
	}
	OnEachPath(func(path Path) {
		got := make([]float32, len(want))
		new(CountRoom).CountMarked(got, marks, slices.Grow(begins, OverlapAhead))
		if !slices.Equal(got, want) {
			t.Errorf("%v gives %v", path, got)
		}
	})
}
