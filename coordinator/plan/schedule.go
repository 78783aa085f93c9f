package plan

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

// schedule cuts the passes that must be computed into shards, and checks their fits.
func (p *Plan) schedule() error {
	m := p.Manifest
	total, needed := 0.0, make([]bool, len(m.Fits))
	for n, pass := range m.Passes {
		if pass.Reused == "" {
			total += p.works[n].total()
			for _, fit := range pass.Fits {
				needed[fit] = true
			}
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
	for n, fit := range m.Fits {
		if !needed[n] {
			continue
		}
		if err := p.checkMemory(fit); err != nil {
			return err
		}
		total += p.fitCosts[n]
	}
	p.Estimate.CoreSeconds = total / 1e9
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

// checkMemory refuses a fit that must be computed and is too large for this
// machine, unless others will compute it.
func (p *Plan) checkMemory(fit shard.Fit) error {
	const surelyFits = 64 << 20
	if fit.Memory <= surelyFits {
		return nil
	}
	if p.options.Memory == 0 {
		// Where the system does not say, nothing is refused.
		limit, _ := memlimit.FromSystem()
		if container, err := memlimit.FromCgroup(); err == nil && container > 0 {
			limit = min(limit, container)
		}
		p.options.Memory = int64(limit)
	}
	peak := baseBytes + fit.Memory
	if p.options.Memory == 0 || peak <= p.options.Memory {
		return nil
	}
	m := p.Manifest
	stage := m.Stages[fit.Stage]
	need := fmt.Sprintf("%s on the %d users and %d items of %s needs %s MiB of memory, and this machine has %s MiB",
		m.Cells[fit.Cell].Model.Name, stage.Users, stage.Items, m.Datasets[stage.Dataset].Name,
		humanize.Comma(peak>>20), humanize.Comma(p.options.Memory>>20))
	if p.options.Cluster {
		p.notice("%s; some worker must have that much", need)
		return nil
	}
	return fault.Inputf("%s; keep fewer items with filter.min_item, or compute on larger workers with --nats", need)
}
