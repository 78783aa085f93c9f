package vec

import (
	"math"
	"testing"
)

func TestRowTwins(t *testing.T) {
	const rows = 9
	twins(t, "dot", &dot, func(f func(x, y []float32) float32, m maker) any {
		return f(m.floats(LaneCount*m.n), m.floats(LaneCount*m.n))
	})
	twins(t, "addErrors", &addErrors, func(f func(dst, x, table []float32, at []uint32, weights []float32, target float32), m maker) any {
		dst := m.floats(LaneCount * m.IntN(5))
		f(dst, m.floats(len(dst)), m.floats(rows*len(dst)), m.indexes(m.n, rows), m.floats(m.n), m.Float32())
		return dst
	})
	twins(t, "addRows", &addRows, func(f func(dst, table []float32, at []uint32, weights []float32), m maker) any {
		dst := m.floats(LaneCount * m.IntN(20))
		f(dst, m.floats(rows*len(dst)), m.indexes(m.n, rows), m.floats(m.n))
		return dst
	})
}

func TestFactorTwins(t *testing.T) {
	twins(t, "exp2", &exp2, func(f func(dst, x []float32, factor, offset float32), m maker) any {
		x := m.floats(m.n + 1)
		f(x[:m.n], x[:m.n], m.Float32(), m.Float32())
		return x
	})
	twins(t, "descend", &descend, func(f func(*Pairwise, []Triple), m maker) any {
		const rows = 5
		stride, triples := LaneCount*(1+m.IntN(3)), make([]Triple, m.n)
		small := func(n int) []float32 {
			x := m.floats(n)
			Affine(x, x, 0.01, 0)
			return x
		}
		for n := range triples {
			liked := m.Uint32N(rows)
			triples[n] = Triple{m.Uint32N(rows), liked, (liked + 1 + m.Uint32N(rows-1)) % rows}
		}
		model := &Pairwise{small(rows * stride), small(rows * stride), m.floats(rows), stride, 0.05, 0.99, 0.999}
		f(model, triples)
		return model
	})
}

func TestExp2IsAccurate(t *testing.T) {
	for x := float32(-70); x < 70; x += 0.0037 {
		got, want := []float32{x}, math.Exp2(max(-60, min(float64(x), 60)))
		Exp2(got, got, 1, 0)
		if math.Abs(float64(got[0])/want-1) > 3e-7 {
			t.Fatalf("2^%g gives %g, want %g", x, got[0], want)
		}
	}
}
