package plan

import (
	"fmt"
	"math"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// mostRanges is where a fit's ranges grow longer instead of more numerous.
const mostRanges = 256

// addFits plans those of a cell's fits that the stage lacks, and returns the
// places of all their ranges in Manifest.Fits.
func (p *Plan) addFits(s *staged, cell int, fits []model.Fit) (places []int, err error) {
	for _, fit := range fits {
		if _, known := s.fits[fit.Key]; !known {
			if s.fits[fit.Key], err = p.addFit(s, cell, fit); err != nil {
				return nil, err
			}
		}
		places = append(places, s.fits[fit.Key]...)
	}
	return places, nil
}

// addFit plans a fit after its inputs. Its ranges follow from its cost alone, so
// that every plan on the stage has the same.
func (p *Plan) addFit(s *staged, cell int, fit model.Fit) (places []int, err error) {
	m := p.Manifest
	if fit.Run == nil {
		return nil, fault.Inputf("cell %s has scores from a file, which cannot be fitted again on other data; "+
			"add --as-evaluated, or run it with split: {by: none}", m.Cells[cell].ID)
	}
	if fit.Pays != nil && !fit.Pays(s.graph) {
		return nil, nil
	}
	needs, err := p.addFits(s, cell, fit.Inputs)
	if err != nil {
		return nil, err
	}
	estimate, rows, ranges := fit.Estimate(s.graph), 0, 1
	if fit.Rows != nil {
		rows = fit.Rows(s.graph)
		ranges = max(1, min(int(math.Round(estimate.Cost/shardCost)), mostRanges, rows))
	}
	name, _, _ := strings.Cut(fit.Key, " ")
	for n := range ranges {
		planned := shard.Fit{
			Stage: s.index, Cell: cell, Key: fit.Key, Needs: needs, From: n * rows / ranges, To: (n + 1) * rows / ranges,
			Memory: estimate.Memory,
		}
		planned.ID = name + "-" + sweep.Digest([]any{m.Results, s.Graph.Key, fit.Key, planned.From, planned.To})[:12]
		p.estimates[len(m.Fits)] = model.Estimate{Cost: estimate.Cost / float64(ranges), Stored: estimate.Stored / int64(ranges)}
		places, m.Fits = append(places, len(m.Fits)), append(m.Fits, planned)
	}
	return places, nil
}

// charge adds fits that must be computed to the estimate, each once, and checks their memory.
func (p *Plan) charge(fits []int) error {
	for _, at := range fits {
		estimate, due := p.estimates[at]
		if !due {
			continue
		}
		delete(p.estimates, at)
		fit := p.Manifest.Fits[at]
		stage := p.Manifest.Stages[fit.Stage]
		p.Estimate.CoreSeconds += estimate.Cost / 1e9
		p.Estimate.OutputBytes += estimate.Stored
		p.Estimate.WorkerBytes = max(p.Estimate.WorkerBytes, baseBytes+stage.Graph.Size+stage.Holdout.Size+fit.Memory)
		if err := p.checkMemory(fit); err != nil {
			return err
		}
		if err := p.charge(fit.Needs); err != nil {
			return err
		}
	}
	return nil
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
