// Package reducer merges a run's shards into tables of metrics, and picks the
// best settings. Package report renders them.
//
// It streams the shards pass by pass and adds each cell's users in order, so no
// cut between shards or row groups changes a bit. It holds sums for each row of
// the tables and a bounded number of item counts, and never a figure for every cell
// and user.
package reducer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/stats"
	"github.com/meander/meander/shard"
)

// Options says how to reduce.
type Options struct {
	Threads int
	// Partial makes tables of whatever shards are whole, in place of an [Incomplete].
	Partial bool

	countBytes int // replaces the constant of that name, in tests
}

// Tables is all that a run found.
type Tables struct {
	// Rows ascend by cell, split, group and k.
	Rows         []Row
	Settings     []Setting
	Leaderboards []Leaderboard
	// Failed are the cells that cannot be computed. They have no rows, and a
	// setting with such a cell is left out.
	Failed []shard.FailedCell
	// Partial is set if shards were left out.
	Partial *Incomplete
	Took    time.Duration
}

// Slice names the lists of a cell that are measured together.
type Slice struct {
	Split, Group string
	K            int
}

// Row is the figures of one cell, split, group and k.
type Row struct {
	Cell int // in Manifest.Cells
	Slice
	Users int
	// Shortfall is zero where the shards are too old to record it.
	result.Shortfall
	// Values has a figure for each of metric.All, with NaN for null.
	Values []float64

	samples []stats.Sample // for each of metric.PerUser
}

// Incomplete is the error of a run that lacks valid shards. It lists them all, by id.
type Incomplete struct { //nolint:errname // in partial tables it is no error
	Missing, Damaged []string
	Shards           int // how many the run should have
}

func (e *Incomplete) Error() string {
	const shown = 3
	var parts []string
	for n, ids := range [][]string{e.Missing, e.Damaged} {
		if len(ids) == 0 {
			continue
		}
		some := strings.Join(ids[:min(shown, len(ids))], ", ")
		if len(ids) > shown {
			some += ", …"
		}
		parts = append(parts, fmt.Sprintf("%d %s (%s)", len(ids), []string{"missing", "damaged"}[n], some))
	}
	return fmt.Sprintf("of %d shards, %s", e.Shards, strings.Join(parts, " and "))
}

func (e *Incomplete) any() bool { return len(e.Missing)+len(e.Damaged) > 0 }

// Reduce verifies and merges all of a run's shards. It writes nothing.
func Reduce(ctx context.Context, run *shard.Run, options Options) (*Tables, error) {
	started := time.Now()
	source, err := newSource(ctx, run, options)
	if err != nil {
		return nil, err
	}
	defer source.close()

	uncomputable, err := run.Uncomputable(ctx)
	if err != nil {
		return nil, err
	}
	tables := &Tables{Failed: uncomputable.Cells}
	if tables.Rows, tables.Partial, err = source.reduce(ctx, uncomputable.Passes, options.Partial); err != nil {
		return nil, err
	}
	if tables.Partial != nil && !options.Partial {
		return nil, tables.Partial
	}
	slices.SortFunc(tables.Rows, func(a, b Row) int { return cmp.Or(a.Cell-b.Cell, a.compare(b.Slice)) })
	tables.Settings = summarise(run.Cells, tables.Rows)
	tables.dropFailed(len(run.Cells))
	if tables.Leaderboards, err = choose(run.Sweep.Evaluate.Select, tables.Settings); err != nil {
		return nil, err
	}
	if tables.Partial == nil {
		for n := range tables.Leaderboards {
			if err := source.testPicks(ctx, &tables.Leaderboards[n]); err != nil {
				return nil, err
			}
		}
	}
	tables.Took = time.Since(started)
	return tables, nil
}

// dropFailed removes what is left of cells that failed on one split, and of
// settings that failed on one fold or seed.
func (t *Tables) dropFailed(cells int) {
	failed := make([]bool, cells)
	for _, cell := range t.Failed {
		failed[cell.Index] = true
	}
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool { return failed[row.Cell] })
	t.Settings = slices.DeleteFunc(t.Settings, func(s Setting) bool {
		return slices.ContainsFunc(s.Cells, func(cell int) bool { return failed[cell] })
	})
}

// reduce returns the rows of every pass that is not ruled out. Unless partial, it
// only verifies from the first bad shard on.
func (s *source) reduce(ctx context.Context, ruledOut map[int]string, partial bool) (rows []Row, lacking *Incomplete, err error) {
	lacking = new(Incomplete)
	var sums *passSums // of pass next − 1
	next, space := 0, new(scratch)
	// moveTo finishes every pass before the given one, even those that had no valid shard.
	moveTo := func(pass int) error {
		for ; next <= pass; next++ {
			if sums != nil && (partial || !lacking.any()) {
				own, err := sums.rows(ctx)
				if err != nil {
					return err
				}
				rows = append(rows, own...)
			}
			sums = nil
			if next < len(s.run.Passes) && ruledOut[next] == "" {
				sums = newPassSums(s, next, space)
			}
		}
		return nil
	}
	shards := slices.DeleteFunc(s.shards(func(shard.Pass) bool { return true }), func(part shard.Shard) bool { return ruledOut[part.Pass] != "" })
	err = s.scan(ctx, shards, lacking, func(from shard.Shard, group *result.RowGroup) error {
		if lacking.any() && !partial {
			return nil
		}
		if err := moveTo(from.Pass); err != nil {
			return err
		}
		return sums.add(ctx, from, group)
	})
	if err == nil {
		err = moveTo(len(s.run.Passes))
	}
	if !lacking.any() {
		lacking = nil
	}
	return rows, lacking, err
}

func (s Slice) compare(other Slice) int {
	return cmp.Or(
		strings.Compare(s.Split, other.Split),
		slices.Index(result.Groups[:], s.Group)-slices.Index(result.Groups[:], other.Group),
		s.K-other.K)
}
