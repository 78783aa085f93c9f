package metric

// PerUser is every metric of one list, in the order of the columns.
var PerUser = []UserMetric{
	auc, precision, recall, ndcg, averagePrecision, mrr, hitRate, surprisal,
	ild, scoreKept, medoidWeight, genreDiversity, sequelDiversity,
}

// PerGroup is every metric of a group's lists, in the order of the columns.
var PerGroup = []GroupMetric{entropy, gini, coverage}
