package split

import (
	"context"
	"slices"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
)

const microsPerDay = 86400e6

// weigh gives a graph the arrays that sum up each edge's training events, of those
// that r asks for.
func (f *Fold) weigh(ctx context.Context, r Request, g *graph.Graph, h *graph.Holdout, threads int) error {
	edges, history := len(g.Users.Edge), f.History
	w := weigher{Fold: f, g: g, h: h}
	if r.Recent && len(history.Repeats.Rows.Edge) > 0 {
		g.Age, w.itemHash = make([]uint32, edges), hashes(history.ItemIDs)
	} else {
		g.AddAge()
	}
	if r.Strengths && history.Weighted() {
		g.Strength = make([]float32, edges)
	}
	if r.Days {
		w.last = make([]uint64, edges)
	}
	if w.itemHash == nil && g.Strength == nil && w.last == nil {
		return nil
	}
	weighers := parallel.Scratch(threads, func() *weigher {
		own := w
		own.tally = interaction.NewTally(history)
		return &own
	})
	err := parallel.Ranges(ctx, threads, g.Users.Len(), userGrain, func(thread, from, to int) error {
		for user := uint32(from); user < uint32(to); user++ {
			weighers(thread).user(user, r.Held)
		}
		return nil
	})
	if len(w.last) > 0 {
		g.Days = make([]float32, edges)
		newest := slices.Max(w.last)
		for edge, tick := range w.last {
			g.Days[edge] = float32(float64(newest-tick) * float64(history.Time.Unit) / microsPerDay)
		}
	}
	return err
}

// weigher is one thread's space for [Fold.weigh].
type weigher struct {
	*Fold
	g        *graph.Graph
	h        *graph.Holdout
	itemHash []uint64 // nil unless ages are wanted
	last     []uint64 // each edge's latest tick, where days are wanted

	tally    *interaction.Tally
	timeline timeline
}

func (w *weigher) user(user uint32, held Part) {
	ref, start, row := w.h.UserRef[user], w.g.Users.Start[user], w.g.Users.Row(user)
	w.tally.User(ref, w.Cut(ref, held))
	w.timeline.reset(len(row))
	for at, item := range row {
		sum := w.tally.Before(w.h.ItemRef[item])
		w.timeline.ticks[at] = sum.Last
		if w.g.Strength != nil {
			w.g.Strength[int(start)+at] = clamp(sum.Weight)
		}
	}
	if w.last != nil {
		copy(w.last[start:], w.timeline.ticks)
	}
	if w.itemHash == nil {
		return
	}
	for at, item := range row {
		w.timeline.ties[at] = tieKey(w.g.UserKey[user], w.itemHash[w.h.ItemRef[item]])
	}
	for place, at := range w.timeline.sort(nil) {
		w.g.Age[start+at] = uint32(len(row) - 1 - place)
	}
}
