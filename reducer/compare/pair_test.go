package compare

import (
	"strings"
	"testing"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// results returns a run on one data set whose cells have these nDCGs.
func results(best string, ndcg map[string]float64, failed ...string) *Results {
	r := &Results{
		Run:       &shard.Run{Manifest: &shard.Manifest{Datasets: []shard.Dataset{{Name: "d", Steps: []shard.Step{{Users: 9, Interactions: 99}}}}}},
		selection: &reducer.Selection{Choices: []reducer.Choice{{Dataset: "d", Picks: []reducer.Chosen{{Cells: []string{best}}}}}},
	}
	for cell, value := range ndcg {
		r.Run.Cells = append(r.Run.Cells, sweep.Cell{ID: cell})
		r.rows = append(r.rows, figures{Key{Cell: cell, Split: shard.Test}, "d", map[string]float64{"ndcg": value}})
	}
	for _, cell := range failed {
		r.selection.Failed = append(r.selection.Failed, shard.FailedCell{Cell: cell})
	}
	return r
}

func TestWhatAGateCompares(t *testing.T) {
	type cells = map[string]float64
	searched := func(r *Results) *Results { r.Run.Sweep.Search = new(sweep.Search); return r }
	reseeded := func(r *Results) *Results { r.Run.Sweep.Seed++; return r }
	upgraded := func(r *Results) *Results { r.Run.Preparation++; return r }
	rule, err := ParseRule("ndcg<-10%")
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		after *Results
		fails string
	}{
		"a loser cannot be computed":                  {results("a", cells{"a": 0.3}, "b"), ""},
		"the best cannot be computed":                 {results("b", cells{"b": 0.2}, "a"), "cell a was the best"},
		"no cell in common":                           {results("c", cells{"c": 0.3}), "unchecked"},
		"another winner, as good":                     {searched(results("c", cells{"b": 0.1, "c": 0.3})), ""},
		"another winner, worse":                       {searched(results("b", cells{"b": 0.2})), "ndcg<-10% in cell b"},
		"winners measured differently":                {reseeded(searched(results("c", cells{"c": 0.3}))), "unchecked"},
		"prepared differently":                        {upgraded(results("a", cells{"a": 0.1})), ""},
		"prepared differently, and no cell in common": {upgraded(results("c", cells{"c": 0.1})), ""},
	} {
		failures, err := Runs(results("a", cells{"a": 0.3, "b": 0.2}), test.after).Gate([]Rule{rule})
		if err != nil || len(failures) > 0 != (test.fails != "") || len(failures) > 0 && !strings.Contains(failures[0].Reason, test.fails) {
			t.Errorf("%s: %+v, %v", name, failures, err)
		}
	}
}
