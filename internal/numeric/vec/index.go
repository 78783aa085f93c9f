package vec

//go:generate go run ./gen

import "unsafe"

var (
	gather       = gatherGo[uint32]
	gatherNarrow = gatherGo[uint16]
	addAt        = addAtGo
	addEachAt    = addEachAtGo
)

// Gather sets each of dst to table[at], in order. dst may be at or, where at
// ascends, table.
func Gather[T uint32 | float32](dst, table []T, at []uint32) {
	gather(words(dst[:len(at)]), words(table), at)
}

// GatherNarrow is [Gather] from a table of 16-bit values.
func GatherNarrow(dst []uint32, table []uint16, at []uint32) { gatherNarrow(dst[:len(at)], table, at) }

func gatherGo[T uint16 | uint32](dst []uint32, table []T, at []uint32) {
	for i, index := range at {
		dst[i] = uint32(table[index])
	}
}

// words views 32-bit values as their bits.
func words[T uint32 | float32](s []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// AddAt adds x to each of the given places of sum.
func AddAt(sum []float32, at []uint32, x float32) { addAt(sum, at, x) }

func addAtGo(sum []float32, at []uint32, x float32) {
	for _, index := range at {
		sum[index] += x
	}
}

// AddEachAt adds each of x to its given place of sum, in order.
func AddEachAt(sum []float32, at []uint32, x []float32) { addEachAt(sum, at, x[:len(at)]) }

func addEachAtGo(sum []float32, at []uint32, x []float32) {
	for i, index := range at {
		sum[index] += x[i]
	}
}

// CountAt adds 1 to each of the given places of counts.
func CountAt(counts, at []uint32) { CountBuckets(counts, at, 0) }
