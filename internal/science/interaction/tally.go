package interaction

import "github.com/meander/meander/internal/base/array"

// Sum is what some of a user's events on one item come to.
type Sum struct {
	Events      int
	First, Last uint64 // ticks
	Weight      float64
	Rating      float32 // the first event's
	Mark        uint8   // likewise
	Target      bool    // whether any is of a target type
}

// Then returns the sum of the events of s and of later ones.
func (s Sum) Then(later Sum) Sum {
	switch {
	case s.Events == 0:
		return later
	case later.Events > 0:
		s.Events, s.Weight = s.Events+later.Events, s.Weight+later.Weight
		s.Last, s.Target = max(s.Last, later.Last), s.Target || later.Target
	}
	return s
}

// Sum returns that of one of Rows.Edge alone.
func (e *Events) Sum(edge uint32) Sum {
	tick, mark := e.Time.Tick(edge), e.MarkOf(edge)
	return Sum{1, tick, tick, float64(e.WeightOf(edge)), e.RatingOf(edge), mark, mark&NoTarget == 0}
}

// Cut divides a user's repeats: those before position Train can be trained on,
// and those from there up to position Held are held out.
type Cut struct{ Train, Held uint32 }

// A Tally sums the events of one user after another, by item. It belongs to one thread.
type Tally struct {
	h     *History
	place []uint32 // by item: where it is in the user's row
	start uint32   // of that row
	// before and after have the sums of each pair's repeats on either side of the
	// cut. They are empty for a user without any.
	before, after []Sum
}

// NewTally returns a Tally for the users of h.
func NewTally(h *History) *Tally { return &Tally{h: h, place: make([]uint32, h.ItemIDs.Len())} }

// User starts on a user.
func (t *Tally) User(user uint32, cut Cut) {
	row := t.h.Rows.Row(user)
	for at, item := range row {
		t.place[item] = uint32(at)
	}
	t.start, t.before, t.after = t.h.Rows.Start[user], t.before[:0], t.after[:0]
	if cut.Held == 0 {
		return
	}
	from, _ := t.h.Repeats.Span(user)
	t.before = t.sum(array.Resize(t.before, len(row)), from, from+cut.Train)
	t.after = t.sum(array.Resize(t.after, len(row)), from+cut.Train, from+cut.Held)
}

func (t *Tally) sum(sums []Sum, from, to uint32) []Sum {
	clear(sums)
	for edge := from; edge < to; edge++ {
		sum := &sums[t.place[t.h.Repeats.Rows.Edge[edge]]]
		*sum = sum.Then(t.h.Repeats.Sum(edge))
	}
	return sums
}

// First returns where in Rows.Edge the first event on one of the user's items is.
func (t *Tally) First(item uint32) uint32 { return t.start + t.place[item] }

// Before returns the sum of the first event on one of the user's items, and of
// its repeats before the cut.
func (t *Tally) Before(item uint32) Sum {
	at := t.place[item]
	if len(t.before) == 0 {
		return t.h.Sum(t.start + at)
	}
	return t.h.Sum(t.start + at).Then(t.before[at])
}

// Held returns the sum of the held-out events on one of the user's items. trained
// says whether its first event is on the training side.
func (t *Tally) Held(item uint32, trained bool) (sum Sum) {
	if !trained {
		sum = t.Before(item)
	}
	if len(t.after) == 0 {
		return sum
	}
	return sum.Then(t.after[t.place[item]])
}
