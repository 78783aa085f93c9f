package search

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/shard"
)

const (
	// nominators is how many models' best settings make the shortlist.
	nominators = 3
	// mostParts bounds a blend, and poolSize the settings that they are chosen from.
	mostParts = 24
	poolSize  = 64
	// usualShortlist is the length for which poolSize holds. Longer ones get a smaller pool, so that its scores fit in memory.
	usualShortlist = 200
	// The shares of the budget for scoring the pool, and for fitting and scoring the blend as a finalist.
	poolBudget, blendBudget = 0.15, 0.6
)

// Shortlist returns the length of a blend's shortlist: well over that of any list made from it.
func (s *Search) Shortlist() int {
	const longest = 10_000
	length := max(usualShortlist, min(2*slices.Max(s.sweep.Evaluate.K), longest))
	for _, method := range s.sweep.Diversify {
		length = max(length, min(method.Values.Int("candidates"), longest))
	}
	return length
}

// weigh returns a blend for each setting of the pool, in which that setting alone
// has a weight. Their lists then hold all that a blend is fitted on, and they share one pass.
func (s *Search) weigh(done []shard.Round, b *bill) (trials []shard.Trial) {
	finalists := s.goal.byMerit(s.Finalists(done))
	if !s.blends || len(roundsOf(done, shard.Weighing)) > 0 || len(finalists) == 0 {
		return nil
	}
	final := s.finalBill(done)
	shortlist := s.nominate(finalists, final)
	// Each term also costs its scaling, and its trip through a shard.
	each := time.Duration(b.users) * time.Duration(4*blend.EntryCost*s.Shortlist())
	for n, setting := range s.pool(done, finalists, final) {
		work := b.quote(resolve(setting)) + each
		if n >= len(shortlist) && (Work(trials)+work > share(s.budget, poolBudget) || final.quote(resolve(setting)) > share(s.budget, blendBudget/2)) {
			continue
		}
		b.add(resolve(setting))
		alone := blend.Setting(append(slices.Clip(shortlist), blend.Part{Setting: setting, Weight: 1}), 0, s.Shortlist())
		trials = append(trials, shard.Trial{Model: alone, Work: work})
		if n >= len(shortlist) && len(trials)*s.Shortlist() >= poolSize*usualShortlist {
			break
		}
	}
	return trials
}

// nominate returns the parts that make the shortlist, bills them, and moves them to
// the front of finalists. Only the best may be slow to score, so that enough is left for other parts.
func (s *Search) nominate(finalists []shard.Trial, final *bill) (parts []blend.Part) {
	for n, trial := range finalists {
		if spec := resolve(trial.Model); n == 0 || len(parts) < nominators && final.quote(spec) <= share(s.budget, blendBudget/4) {
			final.add(spec)
			finalists[n], finalists[len(parts)] = finalists[len(parts)], trial
			parts = append(parts, blend.Part{Setting: trial.Model, Shortlist: true})
		}
	}
	return parts
}

// finalBill is the bill for a blend among the finalists, whose fits it gets for nothing.
func (s *Search) finalBill(done []shard.Round) *bill {
	b := s.final.bill(s.data.Final.Users.Len() + 2*s.count(s.Judges))
	for _, finalist := range s.Finalists(done) {
		b.addFits(resolve(finalist.Model).AllFits())
	}
	return b
}

// Weigh fits the blend of a round of weighing, and puts it in the place of the
// round's trials. An example's terms are ln pop(i), and then each trial's score.
func (s *Search) Weigh(ctx context.Context, done []shard.Round, round *shard.Round, examples []blend.Example, threads int) error {
	pool, shortlist := poolOf(round)
	weights := slices.Concat([]float64{0}, slices.Repeat([]float64{1}, shortlist), make([]float64, len(pool)-shortlist))
	if len(examples) > 0 {
		head := max(50, 2*s.goal.K)
		var err error
		if weights, err = blend.Fit(ctx, examples, 1+shortlist, head, s.pricer(done, pool), threads); err != nil {
			return err
		}
	}
	s.settle(round, weights)
	return nil
}

// settle replaces a round's trials with the blend of their settings under these weights.
func (s *Search) settle(round *shard.Round, weights []float64) {
	pool, shortlist := poolOf(round)
	var parts []blend.Part
	for n, setting := range pool {
		if weight := rounded(weights[1+n]); weight != 0 || n < shortlist {
			parts = append(parts, blend.Part{Setting: setting, Weight: weight, Shortlist: n < shortlist})
		}
	}
	round.Blend = &shard.Trial{Model: blend.Setting(parts, rounded(weights[0]), s.Shortlist()), Work: Work(round.Trials)}
	round.Trials = nil
}

// poolOf returns the settings that a round of weighing scores. The first few make the shortlist.
func poolOf(round *shard.Round) (pool []param.Setting, shortlist int) {
	for _, trial := range round.Trials {
		parts := blend.Parts(trial.Model)
		pool, shortlist = append(pool, parts[len(parts)-1].Setting), len(parts)-1
	}
	return pool, shortlist
}

// pricer returns the price of a term for blend.Fit. Term 0 is popularity, which is free.
func (s *Search) pricer(done []shard.Round, pool []param.Setting) func(chosen []int, term int) float64 {
	budget, start := share(s.budget, blendBudget), s.finalBill(done)
	var b *bill
	var spent time.Duration
	billed := 0
	return func(chosen []int, term int) float64 {
		if len(chosen) != billed {
			b, spent, billed = start.clone(), 0, len(chosen)
			for _, term := range chosen[1:] {
				spent += b.add(resolve(pool[term-1]))
			}
		}
		work := b.quote(resolve(pool[term-1]))
		if spent+work > budget || len(chosen) > mostParts {
			return math.Inf(1)
		}
		return float64(work + budget/10)
	}
}

// rounded keeps three decimals, which change no list's quality.
func rounded(weight float64) float64 {
	x, _ := strconv.ParseFloat(strconv.FormatFloat(max(-blend.MaxWeight/2, min(weight, blend.MaxWeight/2)), 'f', 3, 64), 64)
	return x
}

// blend tries the fitted blend with other weights on popularity, which share its
// pass. The likelihood knows nothing of the sweep's metric and bounds, and this is
// the weight that trades accuracy for variety. A second round goes on to a bound.
func (s *Search) blend(done []shard.Round, b *bill) (trials []shard.Trial) {
	weighed, before := roundsOf(done, shard.Weighing), len(roundsOf(done, shard.Blending))
	if len(weighed) == 0 {
		return nil
	}
	from, offsets := weighed[0].Blend.Model, []float64{0, -0.1, 0.1, 0.2}
	switch tried := s.goal.Ranked(trialsOf(done, shard.Blending)); {
	case before == 0 && (s.goal.bounded() || s.goal.overAllLists()):
		offsets = []float64{0, 0.2, 0.4, 1, -0.2, -0.4, -0.6, -0.8, -1, -1.2, -1.4, -1.6, -2, -3}
	case before == 1 && s.goal.bounded() && len(tried) > 0:
		from, offsets = tried[0].Model, []float64{-0.15, -0.1, -0.05, 0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18}
	case before > 0:
		return nil
	}
	for _, offset := range offsets {
		setting := from.With(blend.Popularity, param.Decimal(rounded(from.Values.Float(blend.Popularity)+offset)))
		trials = append(trials, shard.Trial{Model: setting})
	}
	trials[0].Work = b.add(resolve(from))
	return trials
}
