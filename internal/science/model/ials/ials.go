// Package ials holds matrix factorisation by alternating least squares for
// implicit feedback (Hu et al. 2008), with the penalties of Rendle et al. 2021.
package ials

import (
	"maps"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
	"github.com/meander/meander/internal/science/param"
)

// IALS scores p(u)·q(i).
var IALS = &model.Definition{
	Name: "ials",
	Doc:  "Matrix factorisation by alternating least squares.",
	Params: []param.Spec{
		factor.Param("64", param.OneOf("32", "64", "128", "256")),
		{Name: "epochs", Kind: param.Int, Default: "16", Min: 1, Max: 10_000, Doc: "Rounds of solving for every item and then every user."},
		{
			Name: "unobserved", Kind: param.Float, Default: "0.3", Max: 1000, Search: param.LogBetween(0.03, 0.3),
			Doc: "The weight that pulls every score towards 0. An interaction pulls its score towards 1 with a weight of 1.",
		},
		{
			Name: "reg", Kind: param.Float, Default: "0.004", Max: 1000, Search: param.LogBetween(0.0003, 0.03),
			Doc: "The penalty on a vector's squared length.",
		},
		model.Strength,
		{
			Name: "cosine", Kind: param.Bool, Default: "false", Search: param.OneOf("false", "true"),
			Doc: "Divide each score by the length of the item's vector, which favours rare items.",
		},
		{Name: "seed", Kind: param.Seed, Doc: "Seeds the first factors."},
	},
	Baskets: true,
	Needs:   model.WeightingNeeds,
	Share:   fitKey,
	Fits: func(s model.Spec) []model.Fit {
		return []model.Fit{{
			Key:      fitKey(s),
			Estimate: settingOf(s).estimate,
			Run:      settingOf(s).fit,
		}}
	},
	Cost: factor.Cost,
	Open: open,
}

// fitKey leaves out cosine, which only scales the scores.
func fitKey(s model.Spec) string {
	s.Values = maps.Clone(s.Values)
	delete(s.Values, "cosine")
	return s.Key()
}

// setting is the parameters of a fit.
type setting struct {
	factors, epochs, seed int
	unobserved, reg       float64
	weighting             model.Weighting
}

func settingOf(s model.Spec) setting {
	v := s.Values
	return setting{v.Int("factors"), v.Int("epochs"), v.Int("seed"), v.Float("unobserved"), v.Float("reg"), s.Weighting()}
}

func open(pass model.Pass) func() model.Scorer {
	s, arrays := settingOf(pass.Cells[0].Spec), pass.Fitted[fitKey(pass.Cells[0].Spec)]
	m := factor.Read(pass, arrays, s.factors)
	for n, cell := range pass.Cells {
		if cell.Values.Bool("cosine") {
			m.Scales[n] = array.Get[float32](arrays, "inverse_length")
		}
	}
	stride := vec.Stride(s.factors)
	pull := &dense.Packed[float32]{Rows: stride, Cols: stride, Data: array.Get[float32](arrays, "pull")}
	m.Stranger = func() func([]float32, graph.History) { return newNewcomer(s, m.Items, pull).solve }
	return m.Scorer
}
