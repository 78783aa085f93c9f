package reducer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// openAtOnce is how many shards are fetched and verified together: enough to
// hide S3's latency, and few enough to fit its cache.
const openAtOnce = 8

// source reads a run's shards, and holds them to its plan.
type source struct {
	run        *shard.Run
	threads    int
	countBytes int              // see [Options]
	holdouts   []*graph.Holdout // by stage
	files      *stage.Files
}

func newSource(ctx context.Context, run *shard.Run, options Options) (*source, error) {
	s := &source{run: run, files: stage.NewFiles(run), threads: max(1, options.Threads), countBytes: cmp.Or(options.countBytes, countBytes)}
	for _, planned := range run.Stages {
		arrays, err := s.files.Arrays(ctx, planned.Holdout)
		if err != nil {
			s.close()
			return nil, err
		}
		holdout := graph.HoldoutFromArrays(arrays)
		holdout.Users = planned.Sample.Of(holdout.Users)
		s.holdouts = append(s.holdouts, holdout)
	}
	return s, nil
}

func (s *source) close() { s.files.Close() }

// opened is a shard that is verified, or the reason why it is not.
type opened struct {
	groups  []*result.RowGroup
	release func()
	err     error
}

// visitor takes a row group, with the shard that holds it.
type visitor func(shard.Shard, *result.RowGroup) error

// shards returns the shards of the passes that want accepts, by pass and then in user order.
func (s *source) shards(want func(shard.Pass) bool) (shards []shard.Shard) {
	for index, pass := range s.run.Passes {
		if want(pass) {
			shards = append(shards, s.run.Shards(index)...)
		}
	}
	return shards
}

// rescan visits shards that were valid a moment ago, and fails if one no longer is.
func (s *source) rescan(ctx context.Context, shards []shard.Shard, visit visitor) error {
	lacking := new(Incomplete)
	err := s.scan(ctx, shards, lacking, visit)
	if err == nil && lacking.any() {
		return lacking
	}
	return err
}

// scan visits the valid shards in order, and notes the others in lacking.
func (s *source) scan(ctx context.Context, shards []shard.Shard, lacking *Incomplete, visit visitor) error {
	for batch := range slices.Chunk(shards, openAtOnce) {
		if err := s.scanBatch(ctx, batch, lacking, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) scanBatch(ctx context.Context, batch []shard.Shard, lacking *Incomplete, visit visitor) error {
	files := make([]opened, len(batch))
	defer func() {
		for _, file := range files {
			if file.release != nil {
				file.release()
			}
		}
	}()
	if err := parallel.Ranges(ctx, len(batch), len(batch), 1, func(_, n, _ int) error {
		files[n] = s.open(ctx, batch[n])
		return nil
	}); err != nil {
		return err
	}
	lacking.Shards += len(batch)
	for n, file := range files {
		id := batch[n].ID
		switch {
		case errors.Is(file.err, fs.ErrNotExist):
			lacking.Missing = append(lacking.Missing, id)
		case errors.Is(file.err, fault.ErrDamaged):
			lacking.Damaged = append(lacking.Damaged, id)
		case file.err != nil:
			return fmt.Errorf("%s: %w", s.run.Store.Where(s.run.ShardKey(id)), file.err)
		}
		for _, group := range file.groups {
			if err := visit(batch[n], group); err != nil {
				return fmt.Errorf("%s: %w", s.run.Store.Where(s.run.ShardKey(id)), err)
			}
		}
	}
	return nil
}

func (s *source) open(ctx context.Context, planned shard.Shard) (file opened) {
	_, file.release, file.err = s.run.Store.Map(ctx, s.run.ShardKey(planned.ID), func(data []byte) error {
		reader, err := result.OpenMapped(data, s.run.Label(planned.ID), store.Evict)
		if err == nil {
			file.groups, err = s.rowGroups(reader, planned)
		}
		return err
	})
	if file.err != nil {
		return opened{err: file.err}
	}
	return file
}

// rowGroups checks that a shard has each planned user once for every cell and k.
func (s *source) rowGroups(reader *result.Reader, planned shard.Shard) (groups []*result.RowGroup, err error) {
	pass := s.run.Passes[planned.Pass]
	users := s.holdouts[pass.Stage].Users[planned.From:planned.To]
	for n := range reader.RowGroups() {
		group, err := reader.RowGroup(n)
		if err != nil {
			return nil, err
		}
		if len(group.Users) > len(users) || !slices.Equal(group.Users, users[:len(group.Users)]) {
			return nil, fault.Damagedf("it has other users than were planned")
		}
		if !s.hasEveryBlock(group, len(pass.Cells)) {
			return nil, fault.Damagedf("it has other cells or cutoffs than were planned")
		}
		groups, users = append(groups, group), users[len(group.Users):]
	}
	if len(users) > 0 {
		return nil, fault.Damagedf("it lacks %d of its users", len(users))
	}
	return groups, nil
}

func (s *source) hasEveryBlock(group *result.RowGroup, cells int) bool {
	seen := make([]bool, cells*len(s.run.Sweep.Evaluate.K))
	for _, key := range group.Keys {
		block := s.blockOf(key)
		if block < 0 || block >= len(seen) || seen[block] {
			return false
		}
		seen[block] = true
	}
	return len(group.Keys) == len(seen)
}

// blockOf numbers a pass's blocks by cell, then k. It is -1 for an unplanned k.
func (s *source) blockOf(key result.Key) int {
	cutoffs := s.run.Sweep.Evaluate.K
	at, planned := slices.BinarySearch(cutoffs, key.K)
	if !planned {
		return -1
	}
	return key.Cell*len(cutoffs) + at
}
