package compare

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
)

// Rule is a change, in a metric or in the size of the data, that must not happen.
type Rule struct {
	Text   string // as it was given
	Metric string

	sign    float64 // −1 for <, and 1 for >
	bound   float64
	percent bool
}

// ParseRule reads a rule such as precision<-5% or medoid_weight>0.2.
func ParseRule(text string) (Rule, error) {
	at := strings.IndexAny(text, "<>")
	if at < 0 {
		return Rule{}, fault.Inputf("--fail-if %q is not a rule: write 'METRIC<CHANGE' or 'METRIC>CHANGE' "+
			"in quotes, as in 'precision<-5%%' or 'gini<-0.01'", text)
	}
	rule := Rule{Text: text, Metric: strings.TrimSpace(text[:at]), sign: 1}
	if text[at] == '<' {
		rule.sign = -1
	}
	if metric.Index(rule.Metric) < 0 && !rule.onSize() {
		names := slices.Clone(measures)
		for _, def := range metric.All {
			names = append(names, def.Name)
		}
		return Rule{}, fault.Inputf("--fail-if %q: there is no metric %q; use one of %s", text, rule.Metric, strings.Join(names, ", "))
	}
	number, percent := strings.CutSuffix(strings.TrimSpace(text[at+1:]), "%")
	bound, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || math.IsNaN(bound) || math.IsInf(bound, 0) {
		return Rule{}, fault.Inputf("--fail-if %q: after %c comes the change, as a number or a percentage such as -5%%", text, text[at])
	}
	if rule.sign*bound < 0 {
		return Rule{}, fault.Inputf("--fail-if %q would fail where nothing changed: a rule bounds the change, so a fall is "+
			"'%s<-5%%' and a rise is '%[2]s>5%%'", text, rule.Metric)
	}
	rule.bound, rule.percent = bound, percent
	return rule, nil
}

func (r Rule) onSize() bool { return slices.Contains(measures, r.Metric) }

func (r Rule) brokenBy(change Change) bool {
	size := change.Difference()
	if r.percent {
		size = change.Percent()
	}
	return math.IsNaN(size) || r.sign*size > r.sign*r.bound
}
