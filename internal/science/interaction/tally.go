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

// add counts one of e's Rows.Edge, which comes after the events so far.
func (s *Sum) add(e *Events, edge uint32) {
	tick, mark := e.Time.Tick(edge), e.MarkOf(edge)
	if s.Events == 0 {
		s.First, s.Rating, s.Mark = tick, e.RatingOf(edge), mark
	}
	s.Events++
	s.Last, s.Weight, s.Target = max(s.Last, tick), s.Weight+float64(e.WeightOf(edge)), s.Target || mark&NoTarget == 0
}

// Cut divides a user's repeats: those before position Train can be trained on,
// and those from there up to position Held are held out.
type Cut struct{ Train, Held uint32 }

// A Tally sums the events of one user after another, by item. It belongs to one thread.
type Tally struct {
	h     *History
	place []uint32 // by item: where it is in the user's row
	start uint32   // of that row
	// before and after have the sums of each pair's events on either side of the cut.
	before, after []Sum
	whole         Sum
}

// NewTally returns a Tally for the users of h.
func NewTally(h *History) *Tally { return &Tally{h: h, place: make([]uint32, h.ItemIDs.Len())} }

// Locate starts on a user, for [Tally.Firsts] alone.
func (t *Tally) Locate(user uint32) {
	place := t.place
	t.start = t.h.Rows.Start[user]
	for at, item := range t.h.Rows.Row(user) {
		place[item] = uint32(at)
	}
}

// Firsts replaces some of the user's items by where in Rows.Edge the first event on each is.
func (t *Tally) Firsts(items []uint32) {
	place, start := t.place, t.start
	for n, item := range items {
		items[n] = start + place[item]
	}
}

// User starts on a user, and sums their events. The sums are valid until the next call.
func (t *Tally) User(user uint32, cut Cut) {
	t.Locate(user)
	t.before, t.after = array.Resize(t.before, t.h.Rows.Degree(user)), array.Resize(t.after, t.h.Rows.Degree(user))
	clear(t.before)
	clear(t.after)
	for at := range t.before {
		t.before[at].add(&t.h.Events, t.start+uint32(at))
	}
	repeats, sums := &t.h.Repeats, t.before
	from, _ := repeats.Span(user)
	for edge := from; edge < from+cut.Held; edge++ {
		if edge == from+cut.Train {
			sums = t.after
		}
		sums[t.place[repeats.Rows.Edge[edge]]].add(repeats, edge)
	}
}

// Before returns the sum of the first event on one of the user's items, and of
// its repeats before the cut.
func (t *Tally) Before(item uint32) *Sum { return &t.before[t.place[item]] }

// Held returns the sum of the held-out events on one of the user's items, which is
// valid until the next call. trained says whether its first event is on the training side.
func (t *Tally) Held(item uint32, trained bool) *Sum {
	before, after := t.Before(item), &t.after[t.place[item]]
	if trained {
		return after
	}
	s := &t.whole
	*s = *before
	s.Events, s.Weight = s.Events+after.Events, s.Weight+after.Weight
	s.Last, s.Target = max(s.Last, after.Last), s.Target || after.Target
	return s
}
