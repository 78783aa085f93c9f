package split

import (
	"slices"
	"sort"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/interaction"
)

// preset returns the part that an event's date or file puts it in.
func (d *Data) preset(e *interaction.Events, edge uint32) Part {
	if d.Rule.By == ByGiven {
		return fileOf(e, edge)
	}
	if d.Rule.By != ByDate {
		return Train
	}
	switch micros := e.Time.Micros(e.Time.Tick(edge)); {
	case micros >= d.Moments.At.UnixMicro():
		return Test
	case !d.Moments.Validation.IsZero() && micros >= d.Moments.Validation.UnixMicro():
		return Validation
	}
	return Train
}

// random reports whether a share or number of each user's pairs is drawn at random.
func (d *Data) random() bool {
	return d.Rule.By == ByRandom || d.Rule.ValidationBy == ByRandom || !d.Ordered
}

// takesLatest reports whether a part takes a share or number of each user's latest pairs.
func (d *Data) takesLatest(part Part) bool {
	if part == Validation {
		return !d.random() && IsNumber(d.Rule.Validation)
	}
	return d.Rule.By == ByTime
}

// Cut returns which of a user's repeats are trained on and held out, for a graph
// that is measured against held. A repeat is never on an earlier side than its
// pair's first event, wherever the cut has it.
func (f *Fold) Cut(user uint32, held Part) interaction.Cut {
	return interaction.Cut{Train: f.repeatsBelow(user, held), Held: f.repeatsBelow(user, held+1)}
}

// repeatsBelow returns how many of a user's repeats come before a part begins.
func (f *Fold) repeatsBelow(user uint32, part Part) uint32 {
	repeats := &f.History.Repeats
	from, to := repeats.Span(user)
	if from == to {
		return 0
	}
	n := sort.Search(int(to-from), func(n int) bool { return f.data.preset(repeats, from+uint32(n)) >= part })
	for ; part <= Outside; part++ {
		if edge, ok := f.beginning(user, part); ok {
			n = sort.Search(n, func(n int) bool { return f.follows(user, from+uint32(n), edge) })
		}
	}
	return uint32(n)
}

// beginning returns the pair with which a part that takes the latest begins. For
// Outside, that is the one after the window.
func (f *Fold) beginning(user uint32, part Part) (edge uint32, ok bool) {
	_, parts := f.Row(user)
	skip := min(f.data.window.Skip, len(parts))
	at := slices.Index(parts[skip:], part)
	return f.History.Rows.Start[user] + uint32(skip+at), at >= 0 && f.data.takesLatest(part)
}

// follows reports whether a repeat comes no earlier than one of the user's first events.
func (f *Fold) follows(user, repeat, first uint32) bool {
	h := f.History
	if a, b := h.Repeats.Time.Tick(repeat), h.Time.Tick(first); a != b {
		return a > b
	}
	tie := func(item uint32) uint64 { return tieKey(rng.ID(h.UserIDs.At(user)), rng.ID(h.ItemIDs.At(item))) }
	return tie(h.Repeats.Rows.Edge[repeat]) >= tie(h.Rows.Edge[first])
}

// cutInTie reports whether a user's first held-out pair has the time of the one
// before it, so that the tie key decided which is which.
func (f *Fold) cutInTie(user uint32, held Part) bool {
	edge, ok := f.beginning(user, held)
	return ok && edge > f.History.Rows.Start[user] && f.History.Time.Tick(edge-1) == f.History.Time.Tick(edge)
}
