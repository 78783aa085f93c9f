package vec

import "testing"

func TestSparseTwins(t *testing.T) {
	twins(t, "addLanesAt", &addLanesAt, func(f func([]Lanes, []uint32, *Lanes), m maker) any {
		sum := m.lanes(30)
		f(sum, m.indexes(m.n, 30), (*Lanes)(m.floats(LaneCount)))
		return sum
	})
	twins(t, "scaleLanes", &scaleLanes, func(f func(dst, src, by []float32, dstStep, srcStep int), m maker) any {
		dst := m.floats(19 * m.n)
		f(dst, m.floats(33*m.n), m.floats(m.n), 19, 33)
		return dst
	})
	twins(t, "drain", &drain, func(f func([]uint32, []float32, []float32, uint32) int, m maker) any {
		places, values, x := make([]uint32, LaneCount*m.n), make([]float32, LaneCount*m.n), m.floats(LaneCount*m.n)
		found := f(places, values, x, m.Uint32N(9))
		return []any{places[:found], values[:found], x}
	})
}
