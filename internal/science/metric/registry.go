package metric

import "slices"

// PerUser is every metric of one list, in the order of the columns.
var PerUser = []UserMetric{
	auc, precision, recall, ndcg, averagePrecision, mrr, hitRate, surprisal,
	ild, scoreKept, medoidWeight, genreDiversity, sequelDiversity,
}

// PerGroup is every metric of a group's lists, in the order of the columns.
var PerGroup = []GroupMetric{entropy, gini, coverage}

// All is every metric, in the order of the columns: those of PerUser, then those of PerGroup.
var All = func() (all []Metric) {
	for _, m := range PerUser {
		all = append(all, m.Metric)
	}
	for _, m := range PerGroup {
		all = append(all, m.Metric)
	}
	return all
}()

// Index returns a metric's place in [All], or -1.
func Index(name string) int {
	return slices.IndexFunc(All, func(m Metric) bool { return m.Name == name })
}

// Direction returns −1 for a metric of which less is better, and else 1.
func Direction(name string) float64 {
	if at := Index(name); at >= 0 && All[at].LowerIsBetter {
		return -1
	}
	return 1
}
