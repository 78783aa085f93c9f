package plan

import (
	"github.com/meander/meander/internal/science/diversify"
)

// Estimate is a rough idea of what a run takes.
type Estimate struct {
	// CoreSeconds is the time of one core for all that is not reused.
	CoreSeconds float64 `json:"core_seconds"`
	// CoordinatorBytes and WorkerBytes are peaks of memory, mapped files included. The
	// worker has as many threads as this process.
	CoordinatorBytes int64 `json:"coordinator_memory_bytes"`
	WorkerBytes      int64 `json:"worker_memory_bytes"`
	OutputBytes      int64 `json:"output_bytes"`
}

// Costs are in nanoseconds of one core. They only size shards and estimates.
const (
	// shardCost is long enough for a shard's commit not to matter, and short
	// enough to spread well and to lose little.
	shardCost = 2e9
	// mostShards is where shards grow longer instead of more numerous.
	mostShards = 10_000
	// maxShards is more than any grid needs, so only --shards can reach it.
	maxShards = 500_000

	itemCost     = 0.5 // ranking one scored item
	typicalReach = 20_000
	fastestReach = 4   // the most items that a model scores in a nanosecond
	rowCost      = 400 // measuring and writing one list
	listingCost  = 40  // and each of its items

	baseBytes    = 96 << 20
	rowBytes     = 16 // in a shard
	listingBytes = 6
)

// work is the estimated cost of a pass.
type work struct {
	// upTo has the cost of the users before each of some evenly spaced positions,
	// from the first to past the last.
	upTo   []float64
	users  int
	origin int // the pass of Options.Reuse that has its rows, or computed
}

func (w work) total() float64 { return w.upTo[len(w.upTo)-1] }

// position returns where stretch n starts.
func (w work) position(n int) int { return n * w.users / (len(w.upTo) - 1) }

// measure estimates a pass from a sample of its users, and adds its output to the estimate.
func (p *Plan) measure(s *staged, cells []modelled) work {
	const stretches, samples = 256, 16
	sw := &p.Manifest.Sweep
	fixed, bytes := 0.0, 0
	for _, cell := range cells {
		for _, k := range sw.Evaluate.K {
			listed := min(k, s.Items)
			fixed, bytes = fixed+rowCost+listingCost*float64(listed), bytes+rowBytes
			if sw.Output.Lists {
				bytes += listingBytes * listed
			}
			if sw.Evaluate.Distance != "" {
				fixed += diversify.Cost(p.Manifest.Cells[cell.index].Diversify, listed)
			}
		}
	}
	p.Estimate.WorkerBytes = max(p.Estimate.WorkerBytes, baseBytes+s.Graph.Size+s.Holdout.Size+int64(p.options.Threads)*cells[0].AllRoom(s.graph))
	p.Estimate.OutputBytes += int64(bytes) * int64(s.Evaluated)

	users, cost := s.holdout.Users, cells[0].UserCost(s.graph)
	w := work{upTo: make([]float64, min(stretches, len(users))+1), users: len(users)}
	for n := range len(w.upTo) - 1 {
		from, to := w.position(n), w.position(n+1)
		taken, sum := min(samples, to-from), 0.0
		for sample := range taken {
			scoring := cost(users[from+sample*(to-from)/taken] % uint32(s.Users)) // a guest is taken for some user
			reach := min(float64(min(s.Items, typicalReach)), fastestReach*scoring)
			sum += scoring + itemCost*reach*float64(len(cells))
		}
		w.upTo[n+1] = w.upTo[n] + (fixed+sum/float64(taken))*float64(to-from)
	}
	return w
}
