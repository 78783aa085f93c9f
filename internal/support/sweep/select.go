package sweep

import (
	"maps"
	"slices"

	"github.com/meander/meander/internal/science/param"
)

// Uses reports whether a metric decides, or has a bound.
func (s Select) Uses(name string) bool {
	_, least := s.AtLeast[name]
	_, most := s.AtMost[name]
	return s.Metric == name || least || most
}

// checkSelect refuses a select that names a metric which the sweep will not
// measure, since the run would then pick nothing.
func (d *decoder) checkSelect(s *Sweep, rule *value) {
	const refusal = "select uses %s, which this sweep does not measure: %s"
	if remedy := s.unmeasured(s.Evaluate.Select.Metric); remedy != "" {
		d.fail(rule.fields["metric"].node, refusal, s.Evaluate.Select.Metric, remedy)
	}
	for _, side := range []string{"at_least", "at_most"} {
		bounds := rule.fields[side].fields
		for _, name := range slices.Sorted(maps.Keys(bounds)) {
			if remedy := s.unmeasured(name); bounds[name].given && remedy != "" {
				d.fail(bounds[name].node, refusal, name, remedy)
			}
		}
	}
}

// unmeasured says what the sweep lacks to measure a metric, or returns "".
func (s *Sweep) unmeasured(name string) string {
	plain := func(method param.Setting) bool { return method.Name == param.None }
	diversified := func(method param.Setting) bool { return !plain(method) }
	switch {
	case name == "ild" && s.Evaluate.Distance == "":
		return "it needs a distance between items; add distance: cosine to evaluate"
	case (name == "ild" || name == "genre_diversity") && s.Evaluate.Select.K == 1:
		return "it compares pairs of items, so it needs a k of 2 or more"
	case (name == "score_kept" || name == "medoid_weight") && !slices.ContainsFunc(s.Diversify, diversified):
		return "only diversified lists have it; add diversify, such as diversify: [{method: mmr}]"
	case name == "auc" && len(s.Diversify) > 0 && !slices.ContainsFunc(s.Diversify, plain):
		return "diversified lists do not have it; add {method: none} to diversify, or use another metric"
	case name == "sequel_diversity" && slices.ContainsFunc(s.Datasets, func(set Dataset) bool { return set.Series == "" }):
		return "it needs a series file for each data set"
	}
	return ""
}
