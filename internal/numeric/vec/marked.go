package vec

//go:generate go run ./gen

import (
	"math"
	"math/bits"
)

var addMarked = addMarkedGo

// MarkStrip is how many places [AddMarked] takes at a time.
const MarkStrip = 256

// Mark sets the given places of a bitmap, which has a bit for each place of a sum, the lowest first.
func Mark(bitmap []Members, places []uint32) {
	for _, place := range places {
		bitmap[place/SetCount][place%SetCount/16] |= 1 << (place % 16)
	}
}

// AddMarked adds each of weights, in order, to the places of sum that a bitmap marks.
// The bitmaps begin at the given elements of marks, which has one more after the last
// of them. The length of sum is a multiple of [MarkStrip].
func AddMarked(sum []float32, marks []Members, begins []uint32, weights []float32) {
	addMarked(sum, marks, begins, weights[:len(begins)])
}

func addMarkedGo(sum []float32, marks []Members, begins []uint32, weights []float32) {
	for n, begin := range begins {
		bitmap := marks[begin:]
		for word := range len(sum) / 16 {
			for set := bitmap[word/GroupSets][word%GroupSets]; set != 0; set &= set - 1 {
				sum[16*word+bits.TrailingZeros16(set)] += weights[n]
			}
		}
	}
}

// CountRoom is a thread's room for counting. Its zero value is ready.
type CountRoom [SetCount / GroupSets]Counts

// CountMarked is [AddMarked] with weights of 1, and much faster for many bitmaps.
// begins must have the capacity for [OverlapAhead] more.
func (counts *CountRoom) CountMarked(sum []float32, marks []Members, begins []uint32) {
	for ; len(begins) > 0; begins = begins[min(len(begins), math.MaxUint16):] {
		some := begins[:min(len(begins), math.MaxUint16)]
		for first := 0; first < len(sum); first += SetCount {
			Overlap(counts[:], 1, len(counts), marks[first/SetCount:], some)
			for word := range min(GroupSets, (len(sum)-first)/16) {
				places := (*[16]float32)(sum[first+16*word:])
				for bit := range places {
					places[bit] += float32(counts[bit][word])
				}
			}
		}
	}
}
