package compare

import (
	"math"
	"strconv"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer"
)

// Gate is a change in a metric that must not happen.
type Gate struct {
	Text   string // as it was given
	Metric string

	sign    float64 // −1 for <, and 1 for >
	bound   float64
	percent bool
}

// ParseGate reads a rule such as precision<-5% or medoid_weight>0.2.
func ParseGate(text string) (Gate, error) {
	at := strings.IndexAny(text, "<>")
	if at < 0 {
		return Gate{}, fault.Inputf("--fail-if %q is not a rule: write 'METRIC<CHANGE' or 'METRIC>CHANGE' "+
			"in quotes, as in 'precision<-5%%' or 'gini<-0.01'", text)
	}
	gate := Gate{Text: text, Metric: strings.TrimSpace(text[:at]), sign: 1}
	if text[at] == '<' {
		gate.sign = -1
	}
	if reducer.MetricIndex(gate.Metric) < 0 {
		var names []string
		for _, def := range reducer.Metrics() {
			names = append(names, def.Name)
		}
		return Gate{}, fault.Inputf("--fail-if %q: there is no metric %q; use one of %s", text, gate.Metric, strings.Join(names, ", "))
	}
	number, percent := strings.CutSuffix(strings.TrimSpace(text[at+1:]), "%")
	bound, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || math.IsNaN(bound) || math.IsInf(bound, 0) {
		return Gate{}, fault.Inputf("--fail-if %q: after %c comes the change, as a number or a percentage such as -5%%", text, text[at])
	}
	if gate.sign*bound < 0 {
		return Gate{}, fault.Inputf("--fail-if %q would fail where nothing changed: a rule bounds the change, so a fall is "+
			"'%s<-5%%' and a rise is '%[2]s>5%%'", text, gate.Metric)
	}
	gate.bound, gate.percent = bound, percent
	return gate, nil
}

// Breach is a row that fails a gate.
type Breach struct {
	Key
	Rule   string `json:"rule"`
	Metric string `json:"metric"`
	Change Change `json:"figures"`
}

// Check returns the rows that fail the gate. A figure that has become null does.
// A gate that no row has a figure for is an error, as it could never fail.
func (g Gate) Check(c *Comparison) (breaches []Breach, err error) {
	judged := false
	for _, row := range c.Rows {
		change, ok := row.Changes[g.Metric]
		if !ok || math.IsNaN(change.Before) {
			continue
		}
		judged = true
		size := change.Difference()
		if g.percent {
			size = change.Percent()
		}
		if math.IsNaN(size) || g.sign*size > g.sign*g.bound {
			breaches = append(breaches, Breach{row.Key, g.Text, g.Metric, change})
		}
	}
	if !judged {
		return nil, fault.Inputf("--fail-if %q: no cell in common has a figure for %s; gate on another metric", g.Text, g.Metric)
	}
	return breaches, nil
}
