package vec

import "unsafe"

//go:generate go run ./gen

// LaneCount is as many float32 as fill a cache line.
const LaneCount = 16

// Lanes holds one value for each of several computations that run side by side.
type Lanes [LaneCount]float32

var (
	sumRows    = sumRowsGo
	addLanesAt = addLanesAtGo
	scaleLanes = scaleLanesGo
)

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

// AddLanesAt adds x to each of the given places of sum.
func AddLanesAt(sum []Lanes, at []uint32, x *Lanes) { addLanesAt(sum, at, x) }

func addLanesAtGo(sum []Lanes, at []uint32, x *Lanes) {
	for _, index := range at {
		for lane, value := range x {
			sum[index][lane] += value
		}
	}
}

// ScaleLanes copies a row of [LaneCount] values for each of by, multiplied by
// it. The rows of dst and src begin that many steps apart. dst may be src.
func ScaleLanes(dst, src, by []float32, dstStep, srcStep int) {
	if last := len(by) - 1; last >= 0 {
		scaleLanes(dst[:last*dstStep+LaneCount], src[:last*srcStep+LaneCount], by, dstStep, srcStep)
	}
}

func scaleLanesGo(dst, src, by []float32, dstStep, srcStep int) {
	for row, factor := range by {
		for lane, x := range src[row*srcStep:][:LaneCount] {
			dst[row*dstStep+lane] = x * factor
		}
	}
}

// Flat views lanes as consecutive values, without copying.
func Flat(lanes []Lanes) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)*LaneCount)
}
