// Package search decides what a search tries next. It computes no model and does no I/O.
//
// A search of one data set is a row of rounds:
//
//	tune × several   each model's defaults, and then settings near its best so far
//	promote          the settings that were too close to call, on other users
//	weigh            shortlists scored by many unlike settings, to fit a blend on
//	blend            that blend, with more and less weight on popularity
//
// The next round follows from the sweep, the training graphs and the validation
// figures of the rounds before. Its budget is in estimated work, so neither the
// machine nor an interruption can steer it.
package search

import (
	"math"
	"slices"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// The budget for tuning, at an effort of 1, is an allowance for each model, which
// grows with the graph, and a multiple of what the models' first trials take.
const (
	baseWork = 1300 * time.Millisecond
	edgeWork = time.Microsecond
	nodeWork = 35 * time.Microsecond
	// leastModels gives a search of few models more for each.
	leastModels = 7
	firstTrials = 3
)

// The most users that a round takes, at an effort of 1. With these, differences of
// about 1% show while tuning, and of half that among the finalists.
const (
	tuningUsers  = 4000
	judgingUsers = 10_000
	// leastUsers is the fewest on whom a blend is fitted or judged.
	leastUsers = 10
)

// Data is all that a search knows of a data set. It has no test item.
type Data struct {
	// Graph is trained on for the validation set, of which Users can be evaluated.
	Graph *graph.Graph
	Users []uint32
	// Final is the larger graph that the finalists are trained on. Only its cost counts.
	Final *graph.Graph
	// Has says what models can ask of the data.
	Has model.Needs
}

// Search steers the search of one data set. It is not safe for concurrent use.
type Search struct {
	// LeftOut says of each model that is not searched why not.
	LeftOut []string
	// Judges are the users on whom the finalists are validated. No blend is fitted on them.
	Judges graph.Sample

	sweep        *sweep.Sweep
	data         Data
	goal         goal
	spaces       []*space
	budget       time.Duration // for tuning; the later rounds get shares of as much again
	rounds       int           // of tuning
	tuning       graph.Sample
	fitting      graph.Sample
	blends       bool
	trial, final *prices
}

// New starts on a data set. It refuses one that no model suits.
func New(sw *sweep.Sweep, data Data) (*Search, error) {
	s := &Search{
		sweep: sw, data: data, goal: goal{shard.Goal(sw.Evaluate.Select)},
		trial: newPrices(data.Graph), final: newPrices(data.Final),
		rounds: max(3, 7+int(math.Round(portable.Log2(sw.Search.Effort)))),
	}
	s.divideUsers()
	firstModel := len(s.LeftOut) // after the blend
	s.chooseSpaces()
	if len(s.spaces) == 0 {
		return nil, fault.Inputf("no model is left to search: %s", s.LeftOut[firstModel])
	}
	return s, nil
}

// allowance returns that of so many models.
func (s *Search) allowance(models int) time.Duration {
	g := s.data.Graph
	each := baseWork + time.Duration(len(g.Users.Edge))*edgeWork + time.Duration(g.Users.Len()+g.Items.Len())*nodeWork
	return share(each*time.Duration(max(models, leastModels)), s.sweep.Search.Effort)
}

func share(work time.Duration, part float64) time.Duration {
	return time.Duration(float64(work) * part)
}

// divideUsers sets the samples. Those who fit the blend come first, and the judges after them.
func (s *Search) divideUsers() {
	users := float64(len(s.data.Users))
	scale := max(1, math.Sqrt(s.sweep.Search.Effort)) / users
	tuning, judging := float64(tuningUsers*scale), float64(judgingUsers*scale)
	s.fitting.To = min(0.5, tuning)
	if s.goal.overAllLists() { // its figures change with the number of lists
		s.fitting.To, judging = min(1.0/3, tuning), 1
	}
	s.Judges = graph.Sample{From: s.fitting.To, To: min(1, s.fitting.To+judging)}
	s.blends = s.sweep.Search.Blend && min(s.count(s.fitting), s.count(s.Judges)) >= leastUsers
	if !s.blends {
		s.Judges = first(judging)
	}
	if s.sweep.Search.Blend && !s.blends {
		s.LeftOut = append(s.LeftOut, "blend is left out: too few users have a validation item to fit and judge it on")
	}
	s.tuning = first(tuning)
	if s.goal.bounded() || s.goal.overAllLists() {
		s.tuning = s.Judges // a setting just within a bound must be so at the end too
	}
}

// first returns the sample of about that share of the users, or of everyone if it is most of them.
func first(part float64) graph.Sample {
	if part > 2.0/3 {
		return graph.Sample{}
	}
	return graph.Sample{To: part}
}

func (s *Search) count(sample graph.Sample) int { return len(sample.Of(s.data.Users)) }

// Next returns the round that follows those done, or nil after the last.
func (s *Search) Next(done []shard.Round) *shard.Round {
	steps := []struct {
		purpose string
		sample  graph.Sample
		trials  func(done []shard.Round, b *bill) []shard.Trial
	}{
		{shard.Tuning, s.tuning, s.tune},
		{shard.Promoting, s.Judges, s.promote},
		{shard.Weighing, s.fitting, s.weigh},
		{shard.Blending, s.Judges, s.blend},
	}
	for len(done) > 0 && steps[0].purpose != done[len(done)-1].Purpose {
		steps = steps[1:]
	}
	for _, step := range steps {
		round := &shard.Round{Purpose: step.purpose, Sample: step.sample, Users: s.count(step.sample)}
		round.Trials = step.trials(done, s.billAfter(done, round.Users))
		if len(round.Trials) > 0 {
			return round
		}
	}
	return nil
}

// billAfter starts the bill of a round, which has no need to repeat the fits of those done.
func (s *Search) billAfter(done []shard.Round, users int) *bill {
	b := s.trial.bill(users)
	for _, trial := range trialsOf(done, shard.Tuning) {
		b.addFits(resolve(trial.Model).AllFits())
	}
	return b
}

func roundsOf(done []shard.Round, purpose string) []shard.Round {
	return slices.DeleteFunc(slices.Clone(done), func(r shard.Round) bool { return r.Purpose != purpose })
}

func trialsOf(done []shard.Round, purpose string) (trials []shard.Trial) {
	for _, round := range roundsOf(done, purpose) {
		trials = append(trials, round.Trials...)
	}
	return trials
}
