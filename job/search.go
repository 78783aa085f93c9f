package job

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/coordinator/search"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// search takes a search through its rounds, and returns it as the run of its finalists.
func (r *Runner) search(ctx context.Context, run *shard.Run, only []string) (*shard.Run, error) {
	if !run.Searching() {
		return run, coordinator.DropRounds(ctx, run)
	} else if len(only) > 0 {
		return run, fault.Inputf("%s is still searching, and has no shards of its own yet; leave out --shard", run.Name)
	}
	ended := run
	err := coordinator.Attend(ctx, run, slog.Default(), func(ctx context.Context) error {
		next, err := r.allRounds(ctx, run)
		if err != nil { // perhaps only because another coordinator has ended the search, and dropped its rounds
			if next, _ = shard.Open(ctx, run.Store, run.Name); next == nil || next.Searching() {
				return err
			}
		}
		ended = next
		if err := coordinator.DropRounds(ctx, ended); err != nil {
			return err
		}
		return ended.Wanted(ctx)
	})
	return ended, err
}

// allRounds searches each data set in turn, from where the stored rounds end.
func (r *Runner) allRounds(ctx context.Context, run *shard.Run) (*shard.Run, error) {
	rounds, err := run.RoundsDone(ctx)
	if err != nil {
		return nil, err
	}
	s := &searcher{Runner: r, run: run, rounds: rounds}
	finalists := make([]coordinator.Finalists, len(run.Datasets))
	for dataset := range finalists {
		if finalists[dataset], err = s.dataset(ctx, dataset); err != nil {
			return nil, err
		}
	}
	r.noticef("The search is over. Measuring each model's best setting on the test set.")
	return coordinator.EndSearch(ctx, run, s.rounds, finalists, r.planOptions())
}

// searcher is a search in progress.
type searcher struct {
	*Runner
	run    *shard.Run
	rounds []shard.Round // that are done, of all data sets

	// The rest is for the data set at hand.
	steering   *search.Search
	validation *stage.Stage
}

func (s *searcher) dataset(ctx context.Context, dataset int) (finalists coordinator.Finalists, err error) {
	m := s.run.Manifest
	if s.validation, err = stage.Open(ctx, s.run, coordinator.SearchStage(m, dataset, shard.Validation)); err != nil {
		return finalists, err
	}
	defer s.validation.Close()
	test, err := stage.Open(ctx, s.run, coordinator.SearchStage(m, dataset, shard.Test))
	if err != nil {
		return finalists, err
	}
	defer test.Close()
	if s.steering, err = coordinator.NewSearch(m, dataset, s.validation.Graph, s.validation.Holdout, test.Graph); err != nil {
		return finalists, err
	}
	done := slices.DeleteFunc(slices.Clone(s.rounds), func(r shard.Round) bool { return r.Dataset != dataset })
	for round := s.steering.Next(done); round != nil; round = s.steering.Next(done) {
		round.Dataset = dataset
		if err := s.try(ctx, done, round); err != nil {
			return finalists, fmt.Errorf("round %d of the search: %w", len(s.rounds)+1, err)
		}
		done, s.rounds = append(done, *round), append(s.rounds, *round)
		s.noticef("Round %d: %s", len(s.rounds), DescribeRounds(m, done))
	}
	finalists = coordinator.Finalists{Trials: s.steering.Finalists(done), Judges: s.steering.Judges}
	if len(finalists.Trials) == 0 {
		return finalists, nothingMeasured(m, done[0])
	}
	return finalists, nil
}

func nothingMeasured(m *shard.Manifest, first shard.Round) error {
	name := m.Datasets[first.Dataset].Name
	if trial := first.Trials[0]; trial.Failure != "" {
		return fault.Inputf("%s: no trial could be computed; %s failed with: %s", name, trial.Model.Name, trial.Failure)
	}
	return fault.Inputf("%s: no trial has a figure for %s, so none is best; a search measures lists before they are diversified",
		name, m.Sweep.Evaluate.Select.Metric)
}

// try computes a round, fills in what became of it, and stores that.
func (s *searcher) try(ctx context.Context, done []shard.Round, round *shard.Round) error {
	started := time.Now()
	if err := s.run.Wanted(ctx); err != nil {
		return err
	}
	child, err := coordinator.PlanRound(ctx, s.run, len(s.rounds)+1, round, s.validation.Holdout.Users, s.planOptions())
	if err != nil {
		return err
	}
	if round.Purpose == shard.Weighing {
		err = s.weigh(ctx, child, done, round)
	} else {
		err = s.drive(ctx, child, coordinator.Options{Report: measurement{child, round, s.Threads}})
	}
	if err != nil {
		return err
	}
	if err := child.EndRound(ctx, *round); err != nil {
		return err
	}
	return s.run.AddTimings(ctx, 0, time.Since(started))
}

// DescribeRounds says how far the search of a data set has got with its rounds.
func DescribeRounds(m *shard.Manifest, done []shard.Round) string {
	last, goal := done[len(done)-1], shard.Goal(m.Sweep.Evaluate.Select)
	text := ""
	if len(m.Datasets) > 1 {
		text = m.Datasets[last.Dataset].Name + ": "
	}
	if last.Blend != nil {
		return text + fmt.Sprintf("fitted a blend of %d parts on %d users.", len(last.Blend.Model.Parts), last.Users)
	}
	var alike []shard.Trial
	trials := 0
	for _, round := range done {
		if trials += len(round.Trials); round.Purpose == last.Purpose {
			alike = append(alike, round.Trials...)
		}
	}
	ranked := goal.Ranked(alike)
	if len(ranked) == 0 {
		return text + fmt.Sprintf("%d trials so far, and none has a figure.", trials)
	}
	best, name := ranked[0], ranked[0].Model.String()
	if last.Purpose == shard.Blending {
		name = "the blend"
	}
	if goal.Shortfall(best) > 0 {
		name += ", which is outside the bounds"
	}
	return text + fmt.Sprintf("%d trials so far. Best on %d validation users: %s@%d %.4f, by %s.",
		trials, last.Users, goal.Metric, goal.K, best.Figures[goal.Metric], name)
}
