package vec

//go:generate go run ./gen

// LaneCount is as many float32 as fill a cache line.
const LaneCount = 16

// Lanes holds one value for each of several computations that run side by side.
type Lanes [LaneCount]float32

var sumRows = sumRowsGo

// SumRows sets each of dst to the sum of the src that its row lists. start and
// edge are those of a sparse.CSR. A row's first, third, fifth and so on are
// added up apart from the others, so that the additions overlap.
func SumRows(dst, src []Lanes, start, edge []uint32) {
	sumRows(dst, src, start[:len(dst)+1], edge[:start[len(dst)]])
}

func sumRowsGo(dst, src []Lanes, start, edge []uint32) {
	for row := range dst {
		var sums [2]Lanes
		for n, index := range edge[start[row]:start[row+1]] {
			sum := &sums[n&1]
			for lane, x := range &src[index] {
				sum[lane] += x
			}
		}
		for lane := range LaneCount {
			dst[row][lane] = sums[0][lane] + sums[1][lane]
		}
	}
}
