package metric

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/diversify"
)

// The metrics of this file are from Boim, Milo and Novgorodov 2011, sections 2.2 and 5.1.

// Likeness is what is known of how items resemble one another. It belongs to one thread.
type Likeness struct {
	// Measurer is nil where the sweep has no distance.
	Measurer distance.Measurer
	// Catalog may be nil. ItemRef gives the number in it of each of the graph's items.
	Catalog *catalog.Catalog
	ItemRef []uint32

	distances []distance.D
	genreSum  []float64 // by genre; all 0 between lists
	series    []uint32
}

func pairs(n int) float64 { return float64(n * (n - 1) / 2) }

var ild = UserMetric{
	Metric{Name: "ild", Doc: "Mean distance between two items of a list."},
	func(l *List) float64 { return l.MeanDistance(l.Items) },
}

// MeanDistance returns the mean over all pairs of items, or NaN where there is
// no pair or no Measurer.
func (l *Likeness) MeanDistance(items []uint32) float64 {
	if l.Measurer == nil || len(items) < 2 {
		return math.NaN()
	}
	l.distances = slices.Grow(l.distances[:0], len(items))
	var sum distance.Sum
	for at, item := range items {
		l.Measurer.From(item, items[:at], l.distances[:at])
		for _, d := range l.distances[:at] {
			sum += distance.Sum(d)
		}
	}
	return sum.Float() / pairs(len(items))
}

// ofChoice makes a metric that only a diversified list has.
func ofChoice(metric Metric, of func(*diversify.Choice) float64) UserMetric {
	return UserMetric{metric, func(l *List) float64 {
		if l.Choice == nil || len(l.Items) == 0 {
			return math.NaN()
		}
		return of(l.Choice)
	}}
}

var scoreKept = ofChoice(
	Metric{Name: "score_kept", Doc: "A diversified list's summed score, as a share of the top k's."},
	(*diversify.Choice).ScoreKept)

var medoidWeight = ofChoice(
	Metric{Name: "medoid_weight", Doc: "Total distance from the candidates to the listed items that stand for them.", LowerIsBetter: true},
	(*diversify.Choice).Weight)

var genreDiversity = UserMetric{
	Metric{Name: "genre_diversity", Doc: "One minus the mean cosine between the genres of two items of a list."},
	func(l *List) float64 {
		if l.Catalog == nil || !l.Catalog.Genres.Present() || len(l.Items) < 2 {
			return math.NaN()
		}
		return max(0, 1-l.genreCosines(l.Items)/pairs(len(l.Items)))
	},
}

// genreCosines sums the cosines of all pairs of items in one scan: each item's
// unit vector meets the sum of those before it.
func (l *Likeness) genreCosines(items []uint32) (total float64) {
	genres := &l.Catalog.Genres
	if l.genreSum == nil {
		l.genreSum = make([]float64, genres.Tags.Len())
	}
	sum := l.genreSum
	for _, item := range items {
		own := genres.Rows.Row(l.ItemRef[item])
		if len(own) == 0 {
			continue
		}
		unit, met := 1/math.Sqrt(float64(len(own))), 0.0
		for _, genre := range own {
			met += sum[genre]
			sum[genre] += unit
		}
		total += float64(unit * met)
	}
	if len(sum) <= 8*len(items) { // few genres, as in MovieLens
		clear(sum)
		return total
	}
	for _, item := range items {
		for _, genre := range genres.Rows.Row(l.ItemRef[item]) {
			sum[genre] = 0
		}
	}
	return total
}

var sequelDiversity = UserMetric{
	Metric{Name: "sequel_diversity", Doc: "Distinct series in a list, as a share of its length."},
	func(l *List) float64 {
		if l.Catalog == nil || len(l.Catalog.Series) == 0 || len(l.Items) == 0 {
			return math.NaN()
		}
		l.series = l.series[:0]
		for _, item := range l.Items {
			l.series = append(l.series, l.Catalog.Series[l.ItemRef[item]])
		}
		slices.Sort(l.series)
		return float64(len(slices.Compact(l.series))) / float64(len(l.Items))
	},
}
