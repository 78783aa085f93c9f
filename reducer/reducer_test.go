package reducer

import (
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

func noisy(cuts []int, grain int) madeUp {
	divided := cellOf("b", nil)
	divided.Segment, divided.Segmentation = param.Setting{Name: "shannon"}, "s"
	return madeUp{
		cells: []sweep.Cell{cellOf("a", nil), divided}, splits: []string{shard.Validation, shard.Test},
		rule: sweep.Select{Metric: "ndcg", K: 5}, cuts: cuts, grain: grain,
	}
}

// plainRow works out a row from the first users, with no streaming.
func plainRow(m madeUp, cell int, slice Slice, first uint32) Row {
	row := Row{Cell: cell, Slice: slice}
	sums, ns, counts := make([]float64, len(metric.PerUser)), make([]float64, len(metric.PerUser)), map[uint32]uint32{}
	for user := range first {
		if slice.Group != segment.All && slice.Group != groupOf(m.cells[cell], user) {
			continue
		}
		row.Users++
		length := len(list(cell, slice.K, user))
		row.Add(result.Shortfall{Short: min(1, slice.K-length), Empty: 1 - min(1, length)})
		for column := range sums {
			if value := m.value(cell, slice.Split, slice.K, column, user); !math.IsNaN(value) {
				sums[column], ns[column] = sums[column]+value, ns[column]+1
			}
		}
		for _, item := range list(cell, slice.K, user) {
			counts[item]++
		}
	}
	for column := range sums {
		row.Values = append(row.Values, sums[column]/ns[column])
	}
	for _, def := range metric.PerGroup {
		row.Values = append(row.Values, def.Of(slices.Sorted(maps.Values(counts)), items))
	}
	return row
}

func plainRows(m madeUp, first uint32) (rows []Row) {
	for cell, groups := range [][]string{{segment.All}, {segment.All, segment.Seeking, segment.Others}} {
		for _, split := range []string{shard.Test, shard.Validation} {
			for _, group := range groups {
				for _, k := range cutoffs {
					rows = append(rows, plainRow(m, cell, Slice{split, group, k}, first))
				}
			}
		}
	}
	return rows
}

var sameBits = cmp.Options{cmpopts.EquateNaNs(), cmpopts.IgnoreUnexported(Row{})}

func TestNoCutChangesABit(t *testing.T) {
	for n, m := range []madeUp{noisy(nil, users), noisy(nil, 1), noisy([]int{1, 2, 2, 9, 11, 20, 30, 31, 45, 59}, 4)} {
		got := reduced(t, m.store(t), Options{Threads: 1 + n})
		if diff := cmp.Diff(plainRows(m, users), got.Rows, sameBits); diff != "" || got.Partial != nil {
			t.Errorf("cuts %v, row groups of %d: %s", m.cuts, m.grain, diff)
		}
	}
}

func TestLittleRoomForCountsChangesNoBit(t *testing.T) {
	m := noisy([]int{25, 40}, 10)
	run := m.store(t)
	for _, room := range []int{1, 3 * items, 5 * items} {
		got := reduced(t, run, Options{Threads: 2, countBytes: room})
		if diff := cmp.Diff(plainRows(m, users), got.Rows, sameBits); diff != "" {
			t.Errorf("with %d bytes: %s", room, diff)
		}
	}
}

func TestEveryBadShardIsListed(t *testing.T) {
	m := noisy([]int{10, 12, 14, 16, 18, 20, 22, 24, 26}, 5)
	run := m.store(t)
	shards := run.Shards(1)
	replace := func(n int, data []byte) {
		check(t, run.Store.Put(t.Context(), run.ShardKey(shards[n].ID), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		}))
	}
	whole, err := run.Store.Get(t.Context(), run.ShardKey(shards[1].ID))
	check(t, err)
	fewerCells := m
	fewerCells.cells = m.cells[:1]

	replace(1, whole[:len(whole)/2])
	replace(2, whole) // another shard's
	replace(3, nil)
	m.write(t, run, shards[4], []uint32{16})         // a user short
	m.write(t, run, shards[5], []uint32{18, 18})     // a user twice
	m.write(t, run, shards[6], []uint32{20, 21, 22}) // a neighbour's user
	fewerCells.write(t, run, shards[8], []uint32{24, 25})
	check(t, run.Store.Delete(t.Context(), run.ShardKey(shards[9].ID)))

	want := &Incomplete{Missing: []string{shards[9].ID}, Shards: 20}
	for _, n := range []int{1, 2, 3, 4, 5, 6, 8} {
		want.Damaged = append(want.Damaged, shards[n].ID)
	}
	var got *Incomplete
	if tables, err := Reduce(t.Context(), run, Options{Threads: 2}); !errors.As(err, &got) || tables != nil {
		t.Fatalf("got tables %v, and %v", tables != nil, err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPartialHasTheWholeShards(t *testing.T) {
	m := noisy([]int{25}, 10)
	run := m.store(t)
	check(t, run.Store.Delete(t.Context(), run.ShardKey(run.Shards(0)[1].ID), run.ShardKey(run.Shards(1)[1].ID)))
	got := reduced(t, run, Options{Partial: true, countBytes: 1})
	if diff := cmp.Diff(plainRows(m, 25), got.Rows, sameBits); diff != "" {
		t.Error(diff)
	}
	if len(got.Partial.Missing) != 2 || !got.Selection(run).Partial {
		t.Errorf("the tables do not say that they are partial: %v", got.Partial)
	}
}
