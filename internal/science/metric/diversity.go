package metric

import (
	"math"

	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
)

// Surprisals returns [List.Surprisal] for a graph.
func Surprisals(g *graph.Graph) []float64 {
	bits := make([]float64, g.Items.Len())
	for i := range bits {
		bits[i] = portable.Log2(float64(g.Users.Len()) / float64(g.Items.Degree(uint32(i))))
	}
	return bits
}

var surprisal = UserMetric{
	Metric{Name: "surprisal", Doc: "How little known the listed items are, in bits."},
	func(l *List) float64 {
		if len(l.Items) == 0 {
			return math.NaN()
		}
		sum := 0.0
		for _, item := range l.Items {
			sum += l.Surprisal[item]
		}
		return sum / float64(len(l.Items))
	},
}

var entropy = GroupMetric{
	Metric{Name: "entropy", Doc: "How widely the lists spread over items, in nats."},
	func(counts []uint32, _ int) float64 {
		return sumOverShares(counts, func(_ int, share float64) float64 { return -portable.Log(share) })
	},
}

var gini = GroupMetric{
	Metric{
		Name:    "gini",
		Doc:     "How evenly the items are recommended, from 0 to 1. Higher is more even, unlike the usual Gini coefficient.",
		Caution: "A higher gini is more even, unlike the usual Gini coefficient.",
	},
	func(counts []uint32, candidates int) float64 {
		// The unlisted candidates take the lowest ranks, so m + 1 − r counts down to 1.
		sum := sumOverShares(counts, func(i int, _ float64) float64 { return float64(len(counts) - i) })
		return 2 * sum / float64(candidates+1)
	},
}

var coverage = GroupMetric{
	Metric{Name: "coverage", Doc: "Share of the candidates that are in at least one list."},
	func(counts []uint32, candidates int) float64 { return float64(len(counts)) / float64(candidates) },
}

// sumOverShares adds up each item's share of all listings times its weight.
func sumOverShares(counts []uint32, weight func(i int, share float64) float64) float64 {
	if len(counts) == 0 {
		return math.NaN()
	}
	total, sum := 0.0, 0.0
	for _, count := range counts {
		total += float64(count)
	}
	for i, count := range counts {
		share := float64(count) / total
		sum += float64(share * weight(i, share))
	}
	return sum
}
