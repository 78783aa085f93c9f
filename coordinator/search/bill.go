package search

import (
	"maps"
	"math"
	"time"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
)

// What a trial costs beside its model's own estimates, in nanoseconds of one core.
const (
	taskCost = 5e6  // queueing and storing a fit or a pass
	listCost = 3000 // ranking, measuring and writing one list
	itemCost = 0.3  // and each item that it is chosen from
	// sharedCost is the part of a pass's work that each further setting in it repeats.
	sharedCost = 0.1
)

// prices remembers the models' estimates on one graph, some of which take a pass over it.
type prices struct {
	graph   *graph.Graph
	fits    map[string]model.Estimate
	perUser map[string]float64
}

func newPrices(g *graph.Graph) *prices {
	return &prices{graph: g, fits: map[string]model.Estimate{}, perUser: map[string]float64{}}
}

func (p *prices) fit(fit model.Fit) model.Estimate {
	estimate, known := p.fits[fit.Key]
	if !known && (fit.Pays == nil || fit.Pays(p.graph)) {
		estimate = fit.Estimate(p.graph)
		estimate.Cost += taskCost
	}
	p.fits[fit.Key] = estimate
	return estimate
}

// memory returns the most that one of fits, or of their inputs, needs.
func (p *prices) memory(fits []model.Fit) (most int64) {
	for _, fit := range fits {
		most = max(most, p.fit(fit).Memory, p.memory(fit.Inputs))
	}
	return most
}

// user returns the cost of a typical user in a pass of the setting.
func (p *prices) user(spec model.Spec) float64 {
	const samples = 256
	key := spec.Key()
	if _, known := p.perUser[key]; !known {
		cost, sum := spec.UserCost(p.graph), 0.0
		for n := range samples {
			sum += cost(uint32(n * p.graph.Users.Len() / samples))
		}
		p.perUser[key] = sum / samples
	}
	return p.perUser[key]
}

// bill adds up the work of some settings for some users. What settings share, a
// fit or a pass, it counts once. That is all that makes one axis cheaper than another.
type bill struct {
	*prices
	users  float64
	fitted map[string]bool
	passes map[string]float64 // the cost of a user so far, by key
}

func (p *prices) bill(users int) *bill {
	return &bill{prices: p, users: float64(users), fitted: map[string]bool{}, passes: map[string]float64{}}
}

// add counts a setting, and returns what it adds.
func (b *bill) add(spec model.Spec) time.Duration {
	key, own := spec.PassKey(), b.user(spec)
	cost := b.addFits(spec.AllFits())
	paid, shared := b.passes[key]
	if !shared {
		cost += taskCost
	}
	b.passes[key] = max(paid, own)
	perUser := max(own-paid, float64(sharedCost*own)) + listCost + float64(itemCost*float64(b.graph.Items.Len()))
	// Rounding hides a last bit of a model's estimate that differs between processors.
	const unit = 100 * time.Microsecond
	return time.Duration(math.Round((cost+float64(perUser*b.users))/float64(unit))) * unit
}

// quote returns what add would.
func (b *bill) quote(spec model.Spec) time.Duration { return b.clone().add(spec) }

func (b *bill) clone() *bill {
	return &bill{b.prices, b.users, maps.Clone(b.fitted), maps.Clone(b.passes)}
}

func (b *bill) addFits(fits []model.Fit) (cost float64) {
	for _, fit := range fits {
		if !b.fitted[fit.Key] {
			b.fitted[fit.Key] = true
			cost += b.fit(fit).Cost + b.addFits(fit.Inputs)
		}
	}
	return cost
}

// resolve is for settings that were made from the registry's own definitions.
func resolve(setting param.Setting) model.Spec {
	spec, _ := registry.Resolve(setting, false)
	return spec
}
