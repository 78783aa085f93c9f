package plan

import (
	"cmp"
	"math"
	"sort"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

// Finish cuts the passes that must be computed into shards, and completes the estimate.
func (p *Plan) Finish() error {
	m := p.Manifest
	p.countReused()
	m.EachFile(func(file *shard.File) { p.Estimate.OutputBytes += file.Size })
	total := 0.0
	for n, pass := range m.Passes {
		if pass.Reused == "" {
			total += p.works[n].total()
		}
	}
	target := max(shardCost, total/mostShards)
	shards := 0
	for n, w := range p.works {
		pass := &m.Passes[n]
		if pass.Reused == "" {
			pass.Cuts = w.cuts(cmp.Or(p.options.Shards, int(math.Round(w.total()/target))))
		}
		if shards += len(pass.Cuts) - 1; shards > maxShards {
			return fault.Inputf("%d passes make more shards than the limit of %d; ask for fewer with --shards, or leave it out", len(m.Passes), maxShards)
		}
	}
	p.Estimate.CoreSeconds += total / 1e9
	return nil
}

// cuts divides the users into shards of about equal cost, none of them empty.
func (w work) cuts(shards int) []int {
	shards = max(1, min(shards, w.users))
	cuts := make([]int, shards+1)
	for n := 1; n < shards; n++ {
		share := w.total() * float64(n) / float64(shards)
		at := sort.SearchFloat64s(w.upTo, share) - 1
		within := (share - w.upTo[at]) / (w.upTo[at+1] - w.upTo[at])
		cut := w.position(at) + int(within*float64(w.position(at+1)-w.position(at)))
		cuts[n] = min(max(cut, cuts[n-1]+1), w.users-(shards-n))
	}
	cuts[shards] = w.users
	return cuts
}

// Shards returns how many shards the plan has.
func (p *Plan) Shards() (shards int) {
	for _, pass := range p.Manifest.Passes {
		shards += len(pass.Cuts) - 1
	}
	return shards
}
