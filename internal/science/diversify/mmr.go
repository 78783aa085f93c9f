package diversify

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/param"
)

// mmr is maximal marginal relevance (Carbonell and Goldstein 1998).
var mmr = &Method{
	Name: "mmr",
	Doc:  "Maximal marginal relevance: weighs each item's score against its distance from those already chosen.",
	Params: []param.Spec{candidates, {
		Name: "lambda", Doc: "The weight of the score: 1 ignores distance, and 0 ignores the score.",
		Kind: param.Float, Default: "0.5", Min: 0, Max: 1,
	}},
	steps: func(n, k float64) float64 { return n * k },
	choose: func(p *Pool, d *Diversifier, n, k int, chosen []int) []int {
		lambda := d.values["lambda"]
		p.relevance = array.Resize(p.relevance, n)
		p.options = p.options[:0]
		for x := 1; x < n; x++ {
			p.relevance[x] = float64(lambda * p.scaled(x, n))
			p.options = append(p.options, x)
		}
		return p.spread(append(chosen, 0), n, k, func(x int, gap float64) float64 {
			return p.relevance[x] + float64((1-lambda)*gap)
		})
	},
}
