// Package bpr holds matrix factorisation by Bayesian personalised ranking
// (Rendle et al. 2009), with MyMediaLite's sampling and defaults.
package bpr

import (
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
	"github.com/meander/meander/internal/science/param"
)

// MF scores bias(i) + p(u)·q(i).
var MF = &model.Definition{
	Name: "bprmf",
	Doc:  "Matrix factorisation by Bayesian personalised ranking.",
	Params: []param.Spec{
		factor.Param("10", param.OneOf("32", "64", "128")),
		{Name: "epochs", Kind: param.Int, Default: "30", Min: 1, Max: 10_000, Doc: "Rounds of training, each with one step for each interaction."},
		{Name: "rate", Kind: param.Float, Default: "0.05", Min: 1e-6, Max: 1, Search: param.LogBetween(0.02, 0.1), Doc: "Learning rate."},
		{Name: "reg", Kind: param.Float, Default: "0.0025", Max: 1, Search: param.LogBetween(0.001, 0.03), Doc: "How strongly the vectors are shrunk towards 0."},
		{Name: "seed", Kind: param.Seed, Doc: "Seeds the first factors and the draws."},
	},
	Fits: model.OneFit(estimate, fit),
	Cost: factor.Cost,
	Open: func(pass model.Pass) func() model.Scorer {
		return factor.Read(pass, pass.OwnFit(), pass.Cells[0].Values.Int("factors")+1).Scorer
	},
}
