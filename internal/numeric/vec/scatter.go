package vec

//go:generate go run ./gen

var (
	addRuns   = addRunsGo
	drainRuns = drainRunsGo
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
