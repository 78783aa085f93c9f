package coordinator

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/coordinator/search"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// SearchStage returns the place in Manifest.Stages of a split of the data set's
// first fold, which is the one that a search goes by.
func SearchStage(m *shard.Manifest, dataset int, split string) int {
	return slices.IndexFunc(m.Stages, func(s shard.Stage) bool { return s.Dataset == dataset && s.Fold == 0 && s.Split == split })
}

// NewSearch starts the search of a data set, on its validation stage and the graph of its test stage.
func NewSearch(m *shard.Manifest, dataset int, g *graph.Graph, h *graph.Holdout, final *graph.Graph) (*search.Search, error) {
	has := m.Offers(dataset)
	// Repeats among the held-out events must not decide which parameters are searched.
	has.Strengths = slices.ContainsFunc(g.Strength, func(strength float32) bool { return strength != 1 })
	s, err := search.New(&m.Sweep, search.Data{Graph: g, Users: h.Users, Final: final, Has: has})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Datasets[dataset].Name, err)
	}
	return s, nil
}

// previewSearch returns a visitor of stages that checks the search of each data set, and shows it to use.
func previewSearch(m *shard.Manifest, use func(*search.Search)) func(int, *graph.Graph, *graph.Holdout) error {
	var final *graph.Graph
	return func(index int, g *graph.Graph, h *graph.Holdout) error {
		switch dataset := m.Stages[index].Dataset; index {
		case SearchStage(m, dataset, shard.Test):
			final = g
		case SearchStage(m, dataset, shard.Validation):
			s, err := NewSearch(m, dataset, g, h, final)
			if err != nil {
				return err
			}
			for _, text := range s.LeftOut {
				m.Notices = append(m.Notices, m.Datasets[dataset].Name+": "+text)
			}
			use(s)
			final = nil
		}
		return nil
	}
}

// cellsOf returns the cells that sw would have with just one data set and these models.
func cellsOf(sw sweep.Sweep, dataset int, trials []shard.Trial) []sweep.Cell {
	sw.Datasets, sw.Models = sw.Datasets[dataset:][:1], nil
	for _, trial := range trials {
		sw.Models = append(sw.Models, trial.Model)
	}
	return sw.Cells()
}

// PlanRound returns the stored child of run that has a cell for each of a round's
// trials. users are all those of the validation stage.
func PlanRound(ctx context.Context, run *shard.Run, number int, round *shard.Round, users []uint32, options plan.Options) (*shard.Run, error) {
	child, none := run.NewRound(number), []param.Setting{{Name: param.None}}
	sw := &child.Sweep
	sw.Search, sw.Segments, sw.Diversify = nil, none, none
	sw.Evaluate.K, sw.Output.Lists = []int{sw.Evaluate.Select.K}, false
	if round.Purpose == shard.Weighing {
		whole := round.Trials[0].Model.Values.Int(blend.Candidates)
		sw.Evaluate.K, sw.Evaluate.Select.K, sw.Evaluate.Distance, sw.Output.Lists = []int{whole}, whole, "", true
		if options.Shards == 0 { // the plan knows only the cost of a pass's first cell
			options.Shards = int(math.Ceil(float64(search.Work(round.Trials)) / float64(2*time.Second)))
		}
	}
	child.Cells = cellsOf(*sw, round.Dataset, round.Trials)[:len(round.Trials)] // those of the first fold

	stored, err := run.OpenRound(ctx, number)
	if err != nil {
		return nil, err
	} else if stored != nil {
		if stored.Results == child.Results && slices.EqualFunc(stored.Cells, child.Cells, func(a, b sweep.Cell) bool { return a.ID == b.ID }) {
			return stored, nil
		}
		if err := deleteFolder(ctx, stored, ""); err != nil { // another release planned it
			return nil, err
		}
	}
	at := SearchStage(run.Manifest, round.Dataset, shard.Validation)
	child.Stages[at].Narrow(round.Sample, users)
	if _, err := plan.Stored(ctx, child, options, func(s shard.Stage) bool { return s.ID == child.Stages[at].ID }); err != nil {
		return nil, err
	}
	return plan.Keep(ctx, child)
}

// Finalists is how the search of a data set ended.
type Finalists struct {
	Trials []shard.Trial
	// Judges are the users that the validation rows are for.
	Judges graph.Sample
}

// EndSearch makes a search an ordinary run of each data set's finalists. This is the
// one change to its manifest. If another coordinator was first, it returns shard.ErrReplanned.
func EndSearch(ctx context.Context, old *shard.Run, rounds []shard.Round, finalists []Finalists, options plan.Options) (*shard.Run, error) {
	run := &shard.Run{Store: old.Store, Name: old.Name, Manifest: old.Unplanned()}
	run.Rounds = rounds
	for dataset, own := range finalists {
		run.Cells = append(run.Cells, cellsOf(run.Sweep, dataset, own.Trials)...)
	}
	for index, planned := range run.Stages {
		if planned.Split == shard.Validation {
			s, err := stage.Open(ctx, old, index)
			if err != nil {
				return nil, err
			}
			run.Stages[index].Narrow(finalists[planned.Dataset].Judges, s.Holdout.Users)
			s.Close()
		}
	}
	if _, err := plan.Stored(ctx, run, options, func(shard.Stage) bool { return true }); err != nil {
		return nil, err
	}
	run.Cluster = old.Cluster
	return run, supersede(ctx, old, run, nil)
}

// DropRounds deletes what is left of a search's rounds once they are over, and the fits that only they needed.
func DropRounds(ctx context.Context, run *shard.Run) error {
	if left, err := run.OwnedKeys(ctx, shard.RoundsFolder); err != nil || len(left) == 0 {
		return err
	}
	fits, err := run.OwnedKeys(ctx, "models")
	if err != nil {
		return err
	}
	var needed []string
	for _, fit := range run.Fits {
		needed = append(needed, run.FitKey(fit.ID))
	}
	if err := run.Store.Delete(ctx, without(fits, needed)...); err != nil {
		return err
	}
	return deleteFolder(ctx, run, shard.RoundsFolder)
}

func deleteFolder(ctx context.Context, run *shard.Run, folder string) error {
	keys, err := run.OwnedKeys(ctx, folder)
	if err != nil {
		return err
	}
	return run.Store.Delete(ctx, keys...)
}
