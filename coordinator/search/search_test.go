package search

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

func newSearch(t *testing.T, text string) *Search {
	t.Helper()
	sw, err := sweep.Parse("s.yaml", []byte("datasets: data\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	g := modeltest.Random(1, 300, 200, 20)
	s, err := New(sw, Data{Graph: g, Users: modeltest.Everyone(g), Final: g})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// play gives each trial made-up figures, or a failure where there are none.
func play(s *Search, figures func(param.Setting) map[string]float64) (done []shard.Round) {
	for round := s.Next(nil); round != nil; round = s.Next(done) {
		for n := range round.Trials {
			if trial := &round.Trials[n]; round.Purpose != shard.Weighing {
				trial.Figures = figures(trial.Model)
			}
		}
		if round.Purpose == shard.Weighing {
			s.settle(round, s.affordable(done, round))
		}
		done = append(done, *round)
	}
	return done
}

func TestItClimbsAHillPastTrialsThatFail(t *testing.T) {
	s := newSearch(t, "models: rp3beta\nsearch: {blend: false}")
	done := play(s, func(setting param.Setting) map[string]float64 {
		v := setting.Values
		if v.Float("alpha") > 1.2 {
			return nil
		}
		alpha, beta, neighbors := v.Float("alpha")-0.5, v.Float("beta")-0.2, math.Log(v.Float("neighbors")/250)/3
		return map[string]float64{"ndcg": 0.3 / (1 + alpha*alpha + beta*beta + neighbors*neighbors)}
	})
	if best := s.Finalists(done)[0]; best.Figures["ndcg"] < 0.297 {
		t.Errorf("the top is 0.3, and the search ends with %v at %s", best.Figures, best.Model)
	}
}

func TestItEndsJustWithinABound(t *testing.T) {
	s := newSearch(t, "models: p3\nsearch: {blend: false}\nevaluate: {select: {at_least: {gini: 0.5}}}")
	done := play(s, func(setting param.Setting) map[string]float64 {
		return map[string]float64{"ndcg": 0.3 - 0.1*setting.Values.Float("beta"), "gini": setting.Values.Float("beta")}
	})
	if beta := s.Finalists(done)[0].Model.Values.Float("beta"); beta < 0.5 || beta > 0.55 {
		t.Errorf("beta is %v, and the bound is met from 0.5 up", beta)
	}
}

func TestTrialsKeepToTheSweepTheDataAndTheBudget(t *testing.T) {
	s := newSearch(t, `
models: [{model: ease, l2: {min: 0.5, max: 7, log: true}}, {model: itemknn, neighbors: [3, 9], shrink: 2}, {model: p3, recency: 3}]
search: {effort: 0.05}`)
	if len(s.LeftOut) != 1 || !strings.HasPrefix(s.LeftOut[0], "p3 is left out: it needs times") {
		t.Errorf("left out: %q", s.LeftOut)
	}
	done := play(s, func(param.Setting) map[string]float64 { return map[string]float64{"ndcg": 0.1} })
	trials, seen := trialsOf(done, shard.Tuning), map[string]bool{}
	for _, trial := range trials {
		v := trial.Model.Values
		allowed := v.Float("l2") >= 0.5 && v.Float("l2") <= 7 || slices.Contains([]int{3, 9}, v.Int("neighbors")) && v["shrink"] == "2"
		if !allowed || v.Float("recency") > 0 || seen[trial.Model.String()] {
			t.Errorf("%s is outside the sweep, or tried twice", trial.Model)
		}
		seen[trial.Model.String()] = true
	}
	if len(trials) < 6 || Work(trials) > s.budget {
		t.Errorf("%d trials take %s of a budget of %s", len(trials), Work(trials), s.budget)
	}

	fitted, judged := roundsOf(done, shard.Weighing)[0].Sample.Of(s.data.Users), s.Judges.Of(s.data.Users)
	if len(fitted) == 0 || len(judged) == 0 || slices.ContainsFunc(fitted, func(user uint32) bool { return slices.Contains(judged, user) }) {
		t.Errorf("the blend is fitted on %v and judged on %v", fitted, judged)
	}
}

func TestSettingsThatShareAFitOrAPassAreCheap(t *testing.T) {
	s := newSearch(t, "models: rp3beta\nsearch: {}")
	start, b := s.spaces[0].start, s.trial.bill(300)
	b.add(resolve(start))
	if shared, own := b.quote(resolve(start.With("recency", "5"))), b.quote(resolve(start.With("alpha", "0.5"))); shared >= own {
		t.Errorf("another recency costs %s, and another alpha %s", shared, own)
	}
}

func TestEveryModelsRangesHoldOnlyValidValues(t *testing.T) {
	s := newSearch(t, "search: {}")
	for _, sp := range s.spaces {
		for _, a := range sp.axes {
			for _, position := range []float64{0, 0.37, 1} {
				setting := sp.with(sp.start, a, a.at(position))
				sw := *s.sweep
				sw.Search, sw.Models = nil, []param.Setting{setting}
				if back, err := sweep.Parse("s.yaml", sw.YAML()); err != nil || back.Models[0].String() != setting.String() {
					t.Errorf("%s does not read back: %v", setting, err)
				}
			}
		}
	}
}

func TestARefusalNamesAModelAndNotTheBlend(t *testing.T) {
	sw, err := sweep.Parse("s.yaml", []byte("datasets: data\nmodels: repeat\nsearch: {}"))
	if err != nil {
		t.Fatal(err)
	}
	g := modeltest.Random(1, 300, 200, 20)
	_, err = New(sw, Data{Graph: g, Users: modeltest.Everyone(g)[:leastUsers], Final: g})
	if err == nil || !strings.Contains(err.Error(), "repeat is left out") {
		t.Errorf("got %v", err)
	}
}
