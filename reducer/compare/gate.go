package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
)

// mostShrinkage is the fall in a data set's size, in percent, that a gate allows unless a rule says otherwise.
const mostShrinkage = 20

// Failure is one reason why a gate fails: a rule that a row or a data set breaks,
// or else something that could not be checked.
type Failure struct {
	Dataset string `json:"dataset,omitempty"`
	Key
	Rule   string  `json:"rule,omitempty"`
	Metric string  `json:"metric,omitempty"`
	Change *Change `json:"figures,omitempty"`
	// Reason says it in words.
	Reason string `json:"reason"`
}

// OfSize reports whether the failure is about the size of the data.
func (f Failure) OfSize() bool { return slices.Contains(measures, f.Metric) }

// Gate returns every way in which the comparison fails the rules. It also fails
// where the data has shrunk, and where a data set goes unchecked. A rule that
// could never fail is an error.
func (c *Comparison) Gate(rules []Rule) ([]Failure, error) {
	failures := []Failure{}
	if len(rules) == 0 {
		return failures, nil
	}
	for _, set := range c.Datasets {
		failures = append(failures, set.check(withSizeRules(rules))...)
	}
	rules = slices.DeleteFunc(slices.Clone(rules), Rule.onSize)
	if c.Incomparable != "" || len(rules) == 0 {
		return failures, nil
	}
	failures = append(failures, c.lostBest...)
	for _, set := range c.Datasets {
		if !set.isNew() && !slices.ContainsFunc(c.Rows, func(row Row) bool { return row.Dataset == set.Name }) {
			failures = append(failures, Failure{Dataset: set.Name, Reason: fmt.Sprintf("%s is unchecked, as the runs have no cell of it in common", set.Name)})
		}
	}
	for _, rule := range rules {
		broken, err := c.check(rule)
		if err != nil {
			return nil, err
		}
		failures = append(failures, broken...)
	}
	return failures, nil
}

// withSizeRules adds the rules that every gate has. A rule on a fall in users also
// allows for the interactions that go with them.
func withSizeRules(rules []Rule) []Rule {
	all := slices.Clone(rules)
	bounds := func(measure string) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool { return r.Metric == measure && r.sign < 0 })
	}
	add := func(measure string) {
		if !bounds(measure) {
			all = append(all, Rule{fmt.Sprintf("%s<-%d%%", measure, mostShrinkage), measure, -1, -mostShrinkage, true})
		}
	}
	add(Users)
	if bounds(Users) && !bounds(Interactions) {
		add(perUser)
	} else {
		add(Interactions)
	}
	return all
}

func (d Dataset) isNew() bool { return math.IsNaN(d.Sizes[Users].Before) }

func (d Dataset) check(rules []Rule) (failures []Failure) {
	if d.isNew() {
		return []Failure{{Dataset: d.Name, Reason: fmt.Sprintf("%s is unchecked, as the earlier run has no data set of that name", d.Name)}}
	}
	for _, rule := range rules {
		if change := d.Sizes[rule.Metric]; rule.onSize() && rule.brokenBy(change) {
			failures = append(failures, Failure{
				Dataset: d.Name, Rule: rule.Text, Metric: rule.Metric, Change: &change,
				Reason: fmt.Sprintf("%s in the data set %s, from %.0f to %.0f", rule.Text, d.Name, change.Before, change.After),
			})
		}
	}
	return failures
}

// check holds every row to a rule on a metric. A figure that has become null breaks it.
func (c *Comparison) check(rule Rule) (failures []Failure, err error) {
	measured, judged := map[string]bool{}, map[string]bool{} // by data set
	for _, row := range c.Rows {
		change, has := row.Changes[rule.Metric]
		if !has {
			continue
		}
		if measured[row.Dataset] = true; math.IsNaN(change.Before) {
			continue
		}
		if judged[row.Dataset] = true; rule.brokenBy(change) {
			failures = append(failures, Failure{row.Dataset, row.Key, rule.Text, rule.Metric, &change, rule.Text + " in cell " + row.Cell})
		}
	}
	if len(measured) == 0 && len(c.Rows) > 0 {
		return nil, fault.Inputf("--fail-if %q: no cell in common has a figure for %s; gate on another metric", rule.Text, rule.Metric)
	}
	for _, set := range c.Datasets {
		if measured[set.Name] && !judged[set.Name] {
			failures = append(failures, Failure{Dataset: set.Name, Reason: fmt.Sprintf("%s is unchecked, as the earlier run has no %s for it", set.Name, rule.Metric)})
		}
	}
	return failures, nil
}
