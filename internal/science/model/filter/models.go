// Package filter holds the graph filters. They need no training: each passes a
// history x through a polynomial in P and a projection L, where
//
//	N = deg^−½ · A · pop^−½,  P = NᵀN,  L(e) = pop^−e · V·Vᵀ · pop^e
//
// and V is N's top right singular vectors. Neither P nor L is ever built.
package filter

import (
	"fmt"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// design is any of the filters. It smooths a history, and may then sharpen that:
//
//	y     = x·F + low·x·L(lowShift)
//	score = y + residual·x·F + y·(sharpen[0]·P + sharpen[1]·P² + …)
//
// F is nothing, or P, or pop^−shift · (the sum of direct[k]·T_k(I − 2P)) · pop^shift
// with Chebyshev's polynomials T_k, as direct has no, one or more coefficients.
// A design that sharpens has no shift.
type design struct {
	direct, sharpen []float64
	low, residual   float64
	shift, lowShift float64
	svd             SVD  // without Factors, L is left out
	cosine          bool // L divides by the length of V's row, in place of multiplying by pop^e
}

func gfcf(v param.Values) design {
	return design{direct: []float64{1}, low: v.Float("low"), lowShift: 0.5, svd: normalized(v)}
}

// GFCF is GF-CF (Shen et al. 2021).
var GFCF = define("gfcf", "A graph filter: the items two steps away, plus a smoothing by the graph's top singular vectors.",
	gfcf, factors("256", 0), low("0.3"),
)

// BSPM is the blurring-sharpening process model (Choi et al. 2023).
var BSPM = define("bspm", "A graph filter: gfcf's scores, sharpened by taking away what similar items have in common.",
	func(v param.Values) design {
		d := gfcf(v)
		d.residual, d.sharpen = v.Float("residual"), sharpening(v.Float("sharpen"), v.Int("order"))
		return d
	},
	factors("384", 0), low("0.3"),
	param.Spec{
		Name: "residual", Kind: param.Float, Default: "1", Max: 100, Search: param.Between(0, 1.5),
		Doc: "The weight of the two-step scores that are added again after sharpening.",
	},
	order("1", 0),
	param.Spec{
		Name: "sharpen", Kind: param.Float, Default: "1.2", Max: 10, Search: param.Between(0.4, 2),
		Doc: "How strongly the scores are sharpened.",
	},
)

// ChebyCF is the Chebyshev filter of Kim et al. 2025.
var ChebyCF = define("chebycf", "A graph filter: a polynomial that reaches many steps away, plus a smoothing by the top singular vectors.",
	func(v param.Values) design {
		return design{
			direct: plateau(v.Float("flatness"), v.Int("order")), low: v.Float("low"),
			shift: v.Float("shift"), lowShift: v.Float("shift"), svd: normalized(v),
		}
	},
	factors("256", 0), low("0.2"), order("8", 1),
	param.Spec{
		Name: "flatness", Kind: param.Float, Default: "1.5", Max: 100, Search: param.LogBetween(0.7, 6),
		Doc: "The width of the flat middle of the filter's curve; 1 is a straight line.",
	},
	param.Spec{
		Name: "shift", Kind: param.Float, Default: "0.4", Max: 2, Search: param.Between(0, 0.5),
		Doc: "The history is divided by popularity to this power, and the scores are multiplied by it.",
	},
)

// Truncated is the projection alone. With both powers at 0 it is PureSVD
// (Cremonesi, Koren and Turrin 2010).
var Truncated = define("svd", "The history projected onto the graph's top singular vectors.",
	func(v param.Values) design {
		svd := SVD{v.Int("factors"), v.Float("user_power"), v.Float("item_power")}
		return design{low: 1, lowShift: svd.ItemPower, svd: svd, cosine: v.Bool("cosine")}
	},
	factors("64", 1),
	param.Spec{
		Name: "user_power", Kind: param.Float, Default: "0.5", Max: 1,
		Doc: "Before the SVD, each edge is divided by its user's degree to this power.",
	},
	param.Spec{
		Name: "item_power", Kind: param.Float, Default: "0.5", Max: 1,
		Doc: "Before the SVD, each edge is divided by its item's popularity to this power.",
	},
	param.Spec{
		Name: "cosine", Kind: param.Bool, Default: "false", Search: param.OneOf("false", "true"),
		Doc: "Divide each score by the length of the item's vector, which favours rare items.",
	},
)

func normalized(v param.Values) SVD { return SVD{v.Int("factors"), 0.5, 0.5} }

func factors(standard string, least float64) param.Spec {
	return param.Spec{
		Name: "factors", Kind: param.Int, Default: standard, Min: least, Max: MaxFactors,
		Search: param.OneOf("16", "32", "64", "128", "256", "384"),
		Doc:    "How many singular vectors are used.",
	}
}

func low(standard string) param.Spec {
	return param.Spec{
		Name: "low", Kind: param.Float, Default: standard, Max: 100, Search: param.LogBetween(0.05, 2),
		Doc: "The weight of the smoothing by singular vectors.",
	}
}

func order(standard string, least float64) param.Spec {
	return param.Spec{
		Name: "order", Kind: param.Int, Default: standard, Min: least, Max: 32,
		Doc: "The degree of the polynomial; each degree takes two more steps over the graph.",
	}
}

func define(name, doc string, designOf func(param.Values) design, params ...param.Spec) *model.Definition {
	return &model.Definition{
		Name: name, Doc: doc, Params: append(params, model.Recency, model.Strength),
		Needs: model.WeightingNeeds, Baskets: true,
		// All that settings of a pass differ in is their coefficients.
		Share: func(s model.Spec) string {
			d := designOf(s.Values)
			return fmt.Sprint(name, len(d.direct), len(d.sharpen), d.shift, d.lowShift, d.svd, d.cosine, s.Weighting())
		},
		Fits: func(s model.Spec) []model.Fit {
			if d := designOf(s.Values); d.svd.Factors > 0 {
				return []model.Fit{d.svd.Fit()}
			}
			return nil
		},
		Cost: func(s model.Spec, g *graph.Graph) func(uint32) float64 {
			cost := designOf(s.Values).cost(g)
			return func(uint32) float64 { return cost }
		},
		Room: func(s model.Spec, g *graph.Graph) int64 { return designOf(s.Values).room(g) },
		Open: func(pass model.Pass) func() model.Scorer {
			designs := make([]design, len(pass.Cells))
			for n, cell := range pass.Cells {
				designs[n] = designOf(cell.Values)
			}
			return newEngine(pass, designs).newScorer
		},
	}
}
