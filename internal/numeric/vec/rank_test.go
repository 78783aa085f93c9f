package vec

import "testing"

func TestRankingTwins(t *testing.T) {
	twins(t, "scaleReached", &scaleReached, func(f func(dst, x, by []float32), m maker) any {
		by := m.floats(m.n)
		f(by, m.floats(len(by)), by)
		return by
	})
	twins(t, "foldMax", &foldMax, func(f func(dst, x []float32), m maker) any {
		dst := make([]float32, 64*(1+m.IntN(4)))
		f(dst, m.floats(len(dst)*(1+m.n)))
		return dst
	})
	twins(t, "atLeast", &atLeast, func(f func([]uint32, []float32, float32, uint32) int, m maker) any {
		dst := make([]uint32, LaneCount*m.n)
		return dst[:f(dst, m.floats(len(dst)), 2, m.Uint32N(9))]
	})
	twins(t, "keep", &keep, func(f func(dst, x []float32, bar float32) int, m maker) any {
		x := m.floats(LaneCount * m.n)
		return x[:f(x, x, 2)]
	})
	twins(t, "outrank", &outrank, func(f func([]float32, *Bars) int, m maker) any {
		return f(append(m.floats(LaneCount*(m.n+1)-1), lowest), (*Bars)(m.floats(len(Bars{}))))
	})
}
