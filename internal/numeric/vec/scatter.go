package vec

import (
	"math"
	"math/bits"
)

//go:generate go run ./gen

var (
	addRuns   = addRunsGo
	drainRuns = drainRunsGo
	addMarked = addMarkedGo
	cosine    = cosineGo
)

// Run is a sparse vector, times Factor.
type Run struct {
	Places []uint32
	Values []float32 // as long as Places, or empty for ones
	Factor float32
}

// AddRuns adds each of runs to sum, in order. It asks for the next runs' memory
// ahead of their turn, which a call for each could not.
func AddRuns(sum []float32, runs []Run) { addRuns(sum, runs) }

func addRunsGo(sum []float32, runs []Run) {
	for _, run := range runs {
		if len(run.Values) == 0 {
			addAtGo(sum, run.Places, run.Factor)
		}
		for i, x := range run.Values {
			sum[run.Places[i]] += float32(x * run.Factor)
		}
	}
}

// DrainRuns is [Drain] for a sum that is zero but at the places of runs. It returns
// them in the order in which runs first have them. places and values must be as long
// as all of runs, and places may be the memory of the only one.
func DrainRuns(places []uint32, values, sum []float32, runs []Run) ([]uint32, []float32) {
	found := drainRuns(places, values[:len(places)], sum, runs)
	return places[:found], values[:found]
}

func drainRunsGo(places []uint32, values, sum []float32, runs []Run) (found int) {
	for _, run := range runs {
		for _, at := range run.Places {
			places[found], values[found], sum[at] = at, sum[at], 0
			found += one(values[found] != 0)
		}
	}
	return found
}

// [AddMarked] takes MarkStrip places at a time, and reads MarkSpare bytes past them.
const (
	MarkStrip = 256
	MarkSpare = 3
)

// AddMarked adds each of weights, in order, to the places of sum that a bitmap
// marks. The bitmaps begin at the given bytes of marks, and have a bit for each
// place, the lowest first. The length of sum is a multiple of [MarkStrip], and marks has
// [MarkSpare] bytes after the last bitmap.
func AddMarked(sum []float32, marks []uint8, begins []uint32, weights []float32) {
	addMarked(sum, marks, begins, weights[:len(begins)])
}

func addMarkedGo(sum []float32, marks []uint8, begins []uint32, weights []float32) {
	for n, begin := range begins {
		for at, set := range marks[begin:][:len(sum)/8] {
			for ; set != 0; set &= set - 1 {
				sum[8*at+bits.TrailingZeros8(set)] += weights[n]
			}
		}
	}
}

// Cosine divides each of shared by √(size·sizes) + shrink. It works in float64,
// so that equal similarities still tie once they are rounded.
func Cosine(shared, sizes []float32, size, shrink float64) {
	n := whole(len(shared))
	cosine(shared[:n], sizes[:n], size, shrink)
	cosineGo(shared[n:], sizes[n:], size, shrink)
}

func cosineGo(shared, sizes []float32, size, shrink float64) {
	for i, x := range shared {
		shared[i] = float32(float64(x) / (math.Sqrt(size*float64(sizes[i])) + shrink))
	}
}
