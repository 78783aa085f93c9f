// Package plan turns a run's cells into tasks: the fits and the shards of each stage.
//
// It needs only prepared data, so a run, a search's rounds and an export are all
// planned in the same way, and can stand on the same snapshots.
package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Options are the choices that change no result.
type Options struct {
	Threads int
	// Shards is the number of shards in a pass, or 0 to choose by cost.
	Shards int
	// Program is the version of meander.
	Program string
	// Cluster says that other machines will compute, which may be larger than
	// this one. A fit that is too large for this one is then only a notice.
	Cluster bool
	// Memory is the bytes that this machine has, or 0 to ask the system.
	Memory int64
	// Reuse, if not nil, is a run whose rows stand in for the cells that it has.
	Reuse *shard.Run
}

// Plan fills in a manifest's fits and passes. Call [Plan.Add] for each stage to
// score on, and then [Plan.Finish].
type Plan struct {
	Manifest *shard.Manifest
	// Notices are what people should know about the plan.
	Notices []string
	// Reused is how many cells are taken from Options.Reuse.
	Reused   int
	Estimate Estimate

	options   Options
	works     []work                 // of each of Manifest.Passes
	estimates map[int]model.Estimate // by place in Manifest.Fits, of those not yet in Estimate
	origins   map[place]int          // the passes of Options.Reuse that can be reused
}

// New starts a plan for the cells of m.
func New(ctx context.Context, m *shard.Manifest, options Options) (*Plan, error) {
	options.Threads = max(1, options.Threads)
	m.Program, m.Cluster = options.Program, options.Cluster
	p := &Plan{Manifest: m, options: options, estimates: map[int]model.Estimate{}}
	return p, p.findOrigins(ctx)
}

// Stored plans a run's cells on those of its stored stages that are wanted.
func Stored(ctx context.Context, run *shard.Run, options Options, wanted func(shard.Stage) bool) (*Plan, error) {
	p, err := New(ctx, run.Manifest, options)
	if err != nil {
		return nil, err
	}
	for index, planned := range run.Stages {
		if !wanted(planned) || len(run.CellsOn(index)) == 0 {
			continue
		}
		s, err := stage.Open(ctx, run, index)
		if err != nil {
			return nil, err
		}
		err = p.Add(index, s.Graph, s.Holdout)
		s.Close()
		if err != nil {
			return nil, err
		}
	}
	return p, p.Finish()
}

// Keep stores a child's manifest and returns the child. If one of that name is
// there already, that one is returned, with its plan and its finished shards.
func Keep(ctx context.Context, child *shard.Run) (*shard.Run, error) {
	err := child.Create(ctx)
	if errors.Is(err, fs.ErrExist) {
		return shard.Open(ctx, child.Store, child.Name)
	}
	return child, err
}

func (p *Plan) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notices, text) {
		p.Notices = append(p.Notices, text)
	}
}

// groupBy returns the items of each key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}
