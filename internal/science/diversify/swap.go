package diversify

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/param"
)

// swap follows Yu, Lakshmanan and Amer-Yahia 2009.
var swap = &Method{
	Name: "swap",
	Doc:  "Starts with the best-scored items, and swaps in later ones that make the list more varied.",
	Params: []param.Spec{candidates, {
		Name: "slack", Doc: "The most score that one swap may lose, as a share of the candidates' range.",
		Kind: param.Float, Default: "0.5", Min: 0, Max: 1,
	}},
	steps:  func(n, k float64) float64 { return 3 * n * k },
	choose: chooseBySwaps,
}

func chooseBySwaps(p *Pool, d *Diversifier, n, k int, chosen []int) []int {
	// totals has each candidate's total distance to the chosen.
	p.totals = array.Resize(p.totals, n)
	clear(p.totals)
	count := func(x int, sign distance.Sum) {
		for y, d := range p.row(x, n) {
			p.totals[y] += sign * distance.Sum(d)
		}
	}
	chosen = appendRanks(chosen, k)
	for _, x := range chosen {
		count(x, +1)
	}
	allowed := d.values["slack"] * (float64(p.Scores[0]) - float64(p.Scores[n-1]))
	for x := k; x < n; x++ {
		weakest := 0 // of several, the worst ranked
		for at, y := range chosen {
			if p.totals[y] <= p.totals[chosen[weakest]] {
				weakest = at
			}
		}
		out := chosen[weakest]
		if float64(p.Scores[out])-float64(p.Scores[x]) > allowed {
			break
		}
		if p.totals[x]-distance.Sum(p.row(out, n)[x]) > p.totals[out] {
			count(out, -1)
			count(x, +1)
			chosen = append(slices.Delete(chosen, weakest, weakest+1), x)
		}
	}
	return chosen
}
