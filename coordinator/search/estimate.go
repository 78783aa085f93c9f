package search

import (
	"math"
	"slices"
	"time"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/shard"
)

// Estimate is roughly what a search takes, its finalists included.
type Estimate struct {
	Models []string `json:"models"`
	Rounds int      `json:"rounds"`
	Trials int      `json:"trials"`
	// Work and Final are the time of one core for the rounds, and for the finalists on one fold.
	Work, Final time.Duration `json:"-"`
	// Memory is the bytes of the largest fit, and Stored those of the finalists' fits.
	Memory, Stored int64 `json:"-"`
}

// Estimate rehearses the search, with all trials turning out equally good.
func (s *Search) Estimate() (e Estimate) {
	var done []shard.Round
	for round := s.Next(nil); round != nil; round = s.Next(done) {
		e.Rounds, e.Work = e.Rounds+1, e.Work+Work(round.Trials)
		for n := range round.Trials {
			trial := &round.Trials[n]
			trial.Figures, e.Memory = map[string]float64{s.goal.Metric: 1}, max(e.Memory, s.final.memory(resolve(trial.Model).AllFits()))
		}
		if round.Purpose == shard.Weighing {
			s.settle(round, s.affordable(done, round))
		}
		done, e.Trials = append(done, *round), e.Trials+len(round.Trials)
	}
	test, validation := s.final.bill(s.data.Final.Users.Len()), s.billAfter(done, s.count(s.Judges))
	var fits []model.Fit
	for _, finalist := range s.Finalists(done) {
		spec := resolve(finalist.Model)
		e.Final += test.add(spec) + validation.add(spec)
		e.Models, fits = append(e.Models, spec.Name), append(fits, spec.AllFits()...)
	}
	counted := map[string]bool{}
	for _, fit := range fits {
		if !counted[fit.Key] {
			counted[fit.Key], e.Stored = true, e.Stored+s.trial.fit(fit).Stored+s.final.fit(fit).Stored
		}
	}
	return e
}

// affordable returns weights for a blend of as much of a pool as the budget allows.
func (s *Search) affordable(done []shard.Round, round *shard.Round) []float64 {
	pool, shortlist := poolOf(round)
	weights, chosen, price := slices.Repeat([]float64{1}, 1+len(pool)), []int{0}, s.pricer(done, pool)
	for term := 1; term < len(weights); term++ {
		if term > shortlist && math.IsInf(price(chosen, term), 1) {
			weights[term] = 0
		} else {
			chosen = append(chosen, term)
		}
	}
	return weights
}
