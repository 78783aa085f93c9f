// Package metric measures lists: each user's own, and all of a group's together.
package metric

import "github.com/meander/meander/internal/science/diversify"

// Metric names and explains one column of a report.
type Metric struct {
	Name string
	Doc  string // one line
	// LowerIsBetter is set where less is more desirable.
	LowerIsBetter bool
	// Caution is a sentence to show beside the figures of a metric that is easily misread.
	Caution string
}

// UserMetric is a figure for one user's list. A report gives its mean.
type UserMetric struct {
	Metric
	// Of returns NaN where the figure is undefined.
	Of func(*List) float64
}

// GroupMetric is a figure over all of a group's lists.
type GroupMetric struct {
	Metric
	// Of takes the number of lists that hold each listed item, ascending and
	// without zeros, and the number of candidate items. It returns NaN where the
	// figure is undefined.
	Of func(counts []uint32, candidates int) float64
}

// List is one user's list, with all that metrics need to know about it.
type List struct {
	K     int      // the cutoff; the list may be shorter
	Items []uint32 // best first
	// Hits has the positions in Items of the relevant ones, ascending.
	Hits []int
	// Relevant is the user's number of relevant items: 0 where nothing is held out.
	Relevant int
	// AUC is that of the ranking that the list is the head of: NaN if it is not.
	AUC float64
	// Surprisal has log2(users / popularity) for each item of the graph.
	Surprisal []float64
	// Choice is what a diversifier made of the candidates, or nil without one.
	Choice *diversify.Choice
	Likeness
}
