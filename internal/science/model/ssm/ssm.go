// Package ssm holds matrix factorisation by sampled softmax (Wu et al. 2022).
// Users and items are unit vectors, and the fit climbs, for each edge,
//
//	p·q / temperature − ln(sum over some uniform items j of exp(p·q(j) / temperature))
package ssm

import (
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
	"github.com/meander/meander/internal/science/model/filter"
	"github.com/meander/meander/internal/science/param"
)

// SSM scores p(u)·q(i).
var SSM = &model.Definition{
	Name: "ssm",
	Doc:  "Matrix factorisation by sampled softmax.",
	Params: []param.Spec{
		factor.Param("128", param.OneOf("64", "128", "256")),
		{Name: "epochs", Kind: param.Int, Default: "30", Min: 1, Max: 10_000, Doc: "Passes over all users."},
		{
			Name: "temperature", Kind: param.Float, Default: "0.12", Min: 0.001, Max: 100, Search: param.LogBetween(0.08, 0.3),
			Doc: "A lower value makes training focus on the wrong items that score highest.",
		},
		{Name: "negatives", Kind: param.Int, Default: "4096", Min: 1, Max: 65_536, Doc: "Random items that each step compares a user's items with."},
		{Name: "rate", Kind: param.Float, Default: "2", Min: 1e-6, Max: 100, Doc: "Learning rate at the start; it falls evenly to 0."},
		{Name: "seed", Kind: param.Seed, Doc: "Seeds the order of the users and the random items."},
	},
	Fits: func(s model.Spec) []model.Fit {
		own := settingOf(s.Values)
		return []model.Fit{{Key: s.Key(), Inputs: []model.Fit{own.svd().Fit()}, Estimate: own.estimate, Run: own.fit}}
	},
	Cost: factor.Cost,
	Open: func(pass model.Pass) func() model.Scorer {
		return factor.Read(pass, pass.OwnFit(), pass.Cells[0].Values.Int("factors")).Scorer
	},
}

// setting is the parameters of a fit.
type setting struct {
	factors, epochs, negatives, seed int
	temperature, rate                float64
}

func settingOf(v param.Values) setting {
	return setting{v.Int("factors"), v.Int("epochs"), v.Int("negatives"), v.Int("seed"), v.Float("temperature"), v.Float("rate")}
}

func (s setting) svd() filter.SVD {
	return filter.SVD{Factors: s.factors, UserPower: 0.5, ItemPower: 0.5}
}

func (s setting) estimate(g *graph.Graph) model.Estimate {
	users, items, edges := float64(g.Users.Len()), float64(g.Items.Len()), float64(len(g.Users.Edge))
	stride, negatives := float64(vec.Stride(s.factors)), min(float64(s.negatives), items)
	steps := users/batch + 1
	moves := users + min(steps*items, edges+steps*negatives)
	epoch := users*negatives*(dense.Cost(3*stride)+0.4) + moves*(40+stride/2) + edges*stride/8 + 3*steps*items
	stored := factor.Bytes(g, s.factors)
	return model.Estimate{
		Memory: stored + int64(4*(stride*items+negatives*(batch+2*stride))),
		Stored: stored, Cost: float64(s.epochs) * epoch,
	}
}
