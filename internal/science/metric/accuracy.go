package metric

import (
	"math"
	"sync"

	"github.com/meander/meander/internal/numeric/portable"
)

// MaxK is the longest list that can be measured.
const MaxK = 10_000

// accuracy makes a metric that is undefined where nothing is held out.
func accuracy(name, doc string, of func(*List) float64) UserMetric {
	return UserMetric{Metric{Name: name, Doc: doc}, func(l *List) float64 {
		if l.Relevant == 0 {
			return math.NaN()
		}
		return of(l)
	}}
}

var auc = accuracy("auc", "Share of (relevant, other) candidate pairs ranked in the right order.",
	func(l *List) float64 { return l.AUC })

var precision = accuracy("precision", "Share of the k places that hold a relevant item.",
	func(l *List) float64 { return float64(len(l.Hits)) / float64(l.K) })

var recall = accuracy("recall", "Share of the relevant items that are listed.",
	func(l *List) float64 { return float64(len(l.Hits)) / float64(l.Relevant) })

var ndcg = accuracy("ndcg", "Hits discounted by rank, as a share of the best possible.",
	func(l *List) float64 {
		table, gain := discounts(), 0.0
		for _, at := range l.Hits {
			gain += table[at].own
		}
		return gain / table[min(l.Relevant, l.K)-1].soFar
	})

var averagePrecision = accuracy("map", "Precision at each hit, averaged over the hits possible.",
	func(l *List) float64 {
		sum := 0.0
		for before, at := range l.Hits {
			sum += float64(before+1) / float64(at+1)
		}
		return sum / float64(min(l.Relevant, l.K))
	})

var mrr = accuracy("mrr", "One over the rank of the first hit, or 0 without one.",
	func(l *List) float64 {
		if len(l.Hits) == 0 {
			return 0
		}
		return 1 / float64(l.Hits[0]+1)
	})

var hitRate = accuracy("hit_rate", "Share of users with at least one hit.",
	func(l *List) float64 { return float64(min(len(l.Hits), 1)) })

// discount is 1/log2(rank+1) for one rank, and its sum up to that rank.
type discount struct{ own, soFar float64 }

var discounts = sync.OnceValue(func() []discount {
	table, sum := make([]discount, MaxK), 0.0
	for at := range table {
		own := 1 / portable.Log2(float64(at+2))
		sum += own
		table[at] = discount{own, sum}
	}
	return table
})
