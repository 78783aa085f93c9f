package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/shard"
)

// tune shares a round's work among the models. Each turn goes to one that has not
// had a part of its allowance, or else to the one that has had least for its weight.
func (s *Search) tune(done []shard.Round, b *bill) (trials []shard.Trial) {
	round, tried := len(done), trialsOf(done, shard.Tuning)
	if round >= s.rounds {
		return nil
	}
	var tuners []*tuner
	for _, sp := range s.spaces {
		t := s.newTuner(sp, tried, b, rng.New("search", s.sweep.Seed).For(uint64(round)).For(uint64(sp.number)))
		if 2*round >= s.rounds { // a find far away would come too late to be refined
			t.reach = 0.3
		}
		if round == 0 {
			trials = append(trials, t.begin()...)
		}
		t.weight = s.weight(t, done)
		if t.weight > 0 {
			tuners = append(tuners, t)
		}
	}
	// A turn may take from later rounds, but not before anything is known.
	left := s.budget - Work(tried)
	allowed := Work(trials) + (left-Work(trials))/time.Duration(s.rounds-round)
	if round == 0 {
		left = allowed
	}
	assured := share(s.allowance(leastModels)/leastModels, 0.4)
	served := func(t *tuner) float64 { return float64(max(0, t.spent-assured)) / t.weight }
	for len(tuners) > 0 && Work(trials) < allowed {
		next := slices.MinFunc(tuners, func(a, b *tuner) int {
			return cmp.Or(cmp.Compare(served(a), served(b)), cmp.Compare(a.spent, b.spent))
		})
		turn := next.turn(left - Work(trials))
		trials = append(trials, turn...)
		if len(turn) == 0 {
			tuners = slices.DeleteFunc(tuners, func(t *tuner) bool { return t == next })
		}
	}
	return trials
}

// weight is a model's claim on the budget. Early on, one that is well behind may
// only lack tuning, so the gap that halves its weight narrows with each round.
// One that is behind and has stopped gaining has no claim. A dearer model gets
// more work, though fewer trials, and so does one with more axes that need new fits.
func (s *Search) weight(t *tuner, done []shard.Round) float64 {
	const patience, gaining, level = 3, 0.002, 0.015
	weight := math.Sqrt(float64(s.trial.bill(int(t.bill.users)).add(resolve(t.start))))
	weight *= float64(1 + t.dearAxes)
	if len(done) == 0 {
		return weight
	}
	own := s.bestMerit(done, t.space)
	behind := gap(own, s.bestMerit(done, nil))
	explored := len(t.taken) >= 3*len(t.axes)*len(t.axes)
	if explored && len(done) > patience && behind > level && gap(s.bestMerit(done[:len(done)-patience], t.space), own) < gaining {
		return 0
	}
	behind *= float64(len(done)) / 0.15
	return weight / (1 + float64(behind*behind))
}

// bestMerit returns that of a space, or with nil of all. It is −Inf where no trial has a figure.
func (s *Search) bestMerit(done []shard.Round, sp *space) float64 {
	best := math.Inf(-1)
	for _, trial := range trialsOf(done, shard.Tuning) {
		if sp == nil || trial.Space == sp.number {
			best = max(best, s.goal.merit(trial))
		}
	}
	return best
}

// Work returns the estimated time of one core for some trials.
func Work(trials []shard.Trial) (sum time.Duration) {
	for _, trial := range trials {
		sum += trial.Work
	}
	return sum
}

// promote gives the judges each leading model's best settings, where the tuning
// sample was too small to tell them apart.
func (s *Search) promote(done []shard.Round, b *bill) (trials []shard.Trial) {
	const leading, near, rivals, budget = 0.05, 0.02, 3, 0.1
	if done[len(done)-1].Purpose != shard.Tuning || s.tuning == s.Judges || s.count(s.tuning) == len(s.data.Users) {
		return nil
	}
	ranked := s.goal.Ranked(trialsOf(done, shard.Tuning))
	for _, own := range byModel(ranked) {
		best := s.goal.merit(own[0])
		own = slices.DeleteFunc(own[:min(rivals, len(own))], func(t shard.Trial) bool { return gap(s.goal.merit(t), best) > near })
		if len(own) < 2 || gap(best, s.goal.merit(ranked[0])) > leading {
			continue
		}
		for n, trial := range own {
			own[n] = shard.Trial{Model: trial.Model, Space: trial.Space, Work: b.add(resolve(trial.Model))}
		}
		if Work(trials)+Work(own) > share(s.budget, budget) {
			break
		}
		trials = append(trials, own...)
	}
	return trials
}

// Finalists returns each model's best trial, the blend's among them.
func (s *Search) Finalists(done []shard.Round) (finalists []shard.Trial) {
	// A later round has more users, so it overrules those before.
	ranked := slices.Concat(s.goal.Ranked(trialsOf(done, shard.Promoting)),
		s.goal.Ranked(trialsOf(done, shard.Tuning)), s.goal.Ranked(trialsOf(done, shard.Blending)))
	for _, own := range byModel(ranked) {
		finalists = append(finalists, own[0])
	}
	return finalists
}
