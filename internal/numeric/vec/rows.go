package vec

//go:generate go run ./gen

// These work on vectors whose length is a multiple of [LaneCount], and on tables
// that hold such vectors end to end.

var (
	dot       = dotGo
	addErrors = addErrorsGo
	addRows   = addRowsGo
)

// Stride rounds a vector's length up to a multiple of [LaneCount].
func Stride(n int) int { return (n + LaneCount - 1) &^ (LaneCount - 1) }

// strided returns x, and panics unless its length is a multiple of [LaneCount].
func strided(x []float32) []float32 { return x[:Stride(len(x)):len(x)] }

// Dot returns x·y.
func Dot(x, y []float32) float32 { return dot(strided(x), y[:len(x)]) }

func dotGo(x, y []float32) float32 {
	var sums Lanes
	for n := range x {
		sums[n%LaneCount] = FMA(x[n], y[n], sums[n%LaneCount])
	}
	return total(&sums)
}

// total adds up s in the order that suits vector registers.
func total(s *Lanes) float32 {
	four := func(n int) float32 { return (s[n] + s[n+8]) + (s[n+4] + s[n+12]) }
	return (four(0) + four(2)) + (four(1) + four(3))
}

// AddRows adds to dst the table's rows that at lists, each times its weight, in order.
func AddRows(dst, table []float32, at []uint32, weights []float32) {
	addRows(strided(dst), table, at, weights[:len(at)])
}

func addRowsGo(dst, table []float32, at []uint32, weights []float32) {
	for n, row := range at {
		for i, x := range table[int(row)*len(dst):][:len(dst)] {
			dst[i] = FMA(x, weights[n], dst[i])
		}
	}
}

// AddErrors adds to dst, in order, each of the table's rows q that at lists,
// times (q·x − target) and its weight. That is the gradient of a squared error.
func AddErrors(dst, x, table []float32, at []uint32, weights []float32, target float32) {
	addErrors(dst[:len(x)], strided(x), table, at, weights[:len(at)], target)
}

func addErrorsGo(dst, x, table []float32, at []uint32, weights []float32, target float32) {
	for n, row := range at {
		q := table[int(row)*len(x):][:len(x)]
		factor := (dotGo(x, q) - target) * weights[n]
		for i := range dst {
			dst[i] = FMA(q[i], factor, dst[i])
		}
	}
}
