package split

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/interaction"
)

// userGrain is how many users a thread takes at a time.
const userGrain = 256

// order moves the first event on each of a user's items to the front of their row,
// by time and tie key or, without times, by item. If they are kept, the repeats
// follow by file, and then in the same order.
func (t *table) order(ctx context.Context, userIDs, itemIDs array.Strings, keepRepeats bool, threads int) error {
	var ties []uint64
	if t.Time.Present() {
		ties = hashes(itemIDs)
	}
	sorters := parallel.Scratch(threads, func() *sorter {
		return &sorter{Events: &t.Events, itemHash: ties, keepRepeats: keepRepeats, place: make([]uint32, itemIDs.Len())}
	})
	return parallel.Ranges(ctx, threads, len(t.degree), userGrain, func(thread, from, to int) error {
		s := sorters(thread)
		for user := uint32(from); user < uint32(to); user++ {
			s.userHash = rng.ID(userIDs.At(user))
			t.degree[user] = s.sort(t.Span(user))
		}
		return nil
	})
}

// sorter is one thread's space for [table.order].
type sorter struct {
	*interaction.Events
	userHash    uint64
	itemHash    []uint64 // nil without times
	keepRepeats bool
	// place has, for each item of the row at hand, 1 + the row's start + its place
	// in firsts. What earlier rows left in it is at most that start, as rows ascend.
	place                  []uint32
	firsts, repeats, edges []uint32

	timeline timeline
	mover    mover
}

// sort orders the edges from start up to end, and returns how many items they have.
func (s *sorter) sort(start, end uint32) uint32 {
	s.divide(start, end)
	s.edges = s.appendInOrder(s.edges[:0], s.firsts)
	if s.keepRepeats && len(s.repeats) > 0 {
		s.edges = s.appendInOrder(s.edges, s.repeats)
		byFile := func(a, b uint32) int { return cmp.Compare(fileOf(s.Events, a), fileOf(s.Events, b)) }
		if repeats := s.edges[len(s.firsts):]; len(s.Mark) > 0 && !slices.IsSortedFunc(repeats, byFile) {
			slices.SortStableFunc(repeats, byFile)
		}
	}
	s.mover.move(s.Events, start, s.Events, s.edges)
	return uint32(len(s.firsts))
}

// fileOf returns the part whose file an edge is from.
func fileOf(e *interaction.Events, edge uint32) Part {
	return Part(e.MarkOf(edge) & interaction.FileBits)
}

// divide fills firsts and repeats.
func (s *sorter) divide(start, end uint32) {
	firsts, repeats, places := s.firsts[:0], s.repeats[:0], s.place
	for n, item := range s.Rows.Edge[start:end] {
		edge, place := start+uint32(n), &places[item]
		if *place <= start {
			firsts = append(firsts, edge)
			*place = start + uint32(len(firsts))
			continue
		}
		first, repeat := &firsts[*place-start-1], edge
		if s.compareRepeats(edge, *first) < 0 {
			*first, repeat = edge, *first
		}
		repeats = append(repeats, repeat)
	}
	s.firsts, s.repeats = firsts, repeats
}

// compareRepeats orders two events on one item: training before held out, then the
// earlier, then the higher rating, and on, so that row order is never asked.
func (s *sorter) compareRepeats(a, b uint32) int {
	if order := cmp.Or(cmp.Compare(fileOf(s.Events, a), fileOf(s.Events, b)), cmp.Compare(s.Time.Tick(a), s.Time.Tick(b))); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(s.RatingOf(b), s.RatingOf(a)), cmp.Compare(s.WeightOf(b), s.WeightOf(a)), cmp.Compare(s.MarkOf(a), s.MarkOf(b)))
}

func (s *sorter) appendInOrder(to, edges []uint32) []uint32 {
	line, items := &s.timeline, s.Rows.Edge
	line.reset(len(edges))
	ties, userHash, itemHash := line.ties[:len(edges)], s.userHash, s.itemHash
	if itemHash == nil {
		clear(line.ticks)
		for n, edge := range edges {
			ties[n] = uint64(items[edge]) << 32
		}
	} else {
		s.Time.Ticks(line.ticks, edges)
		for n, edge := range edges {
			ties[n] = tieKey(userHash, itemHash[items[edge]])
		}
	}
	settle := func(a, b uint32) int {
		return cmp.Or(cmp.Compare(items[edges[a]], items[edges[b]]), s.compareRepeats(edges[a], edges[b]))
	}
	order := line.sort(settle)
	vec.Gather(order, edges, order)
	return append(to, order...)
}

// ordered reports whether some user has two different times.
func (t *table) ordered() bool {
	for user := range uint32(len(t.degree)) {
		earliest, latest := uint64(math.MaxUint64), uint64(0)
		for edge, to := t.Span(user); edge < to && t.Time.Present(); edge++ {
			if t.MarkOf(edge)&interaction.NoTime == 0 {
				earliest, latest = min(earliest, t.Time.Tick(edge)), max(latest, t.Time.Tick(edge))
			}
		}
		if earliest < latest {
			return true
		}
	}
	return false
}
