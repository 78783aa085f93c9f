package vec

import "testing"

func TestScatterTwins(t *testing.T) {
	twins(t, "addRuns", &addRuns, func(f func([]float32, []Run), m maker) any {
		sum, runs := m.floats(30), make([]Run, m.n%7)
		for r := range runs {
			n := m.IntN(40)
			runs[r] = Run{m.indexes(n, len(sum)), m.floats(n * m.IntN(2)), m.Float32()}
		}
		f(sum, runs)
		return sum
	})
	twins(t, "drainRuns", &drainRuns, func(f func([]uint32, []float32, []float32, []Run) int, m maker) any {
		sum, runs := m.floats(90), make([]Run, m.n%7)
		for r := range runs {
			runs[r].Places = m.indexes(m.IntN(40), len(sum))
		}
		places, values := make([]uint32, 40*len(runs)), make([]float32, 40*len(runs))
		found := f(places, values, sum, runs)
		return []any{places[:found], values[:found], sum}
	})
}
