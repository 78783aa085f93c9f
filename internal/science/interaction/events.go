package interaction

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

// Events is interactions grouped by user. Each column beside Rows has a value for
// each of Rows.Edge, or is empty where the data has no such thing.
type Events struct {
	Rows   sparse.CSR // each user's items
	Time   Times
	Rating []float32
	Weight []float32 // empty where all are 1
	Mark   []uint8   // the bits below; empty where all are 0
}

// The bits of an event's mark.
const (
	// FileBits hold the number of the file that the event is from: 0, or that of a given hold-out.
	FileBits uint8 = 3
	// NoTarget is set on an event whose type does not count as a hit.
	NoTarget uint8 = 4
	// NoTime and NoRating are set on the events of a given hold-out that lacks that
	// column. Their time is after all others, and their rating is 0.
	NoTime   uint8 = 8
	NoRating uint8 = 16
)

// MarkOf returns the mark of one of Rows.Edge.
func (e *Events) MarkOf(edge uint32) uint8 {
	if len(e.Mark) == 0 {
		return 0
	}
	return e.Mark[edge]
}

// WeightOf returns the weight of one of Rows.Edge.
func (e *Events) WeightOf(edge uint32) float32 {
	if len(e.Weight) == 0 {
		return 1
	}
	return e.Weight[edge]
}

// RatingOf returns the rating of one of Rows.Edge, or 0 where there are none.
func (e *Events) RatingOf(edge uint32) float32 {
	if len(e.Rating) == 0 {
		return 0
	}
	return e.Rating[edge]
}

// Span returns where a user's events are in Rows.Edge. Without any rows, that is nowhere.
func (e *Events) Span(user uint32) (from, to uint32) {
	if len(e.Rows.Start) == 0 {
		return 0, 0
	}
	return e.Rows.Start[user], e.Rows.Start[user+1]
}

// Times is a column of times, counted in ticks so that whole seconds take four bytes each.
type Times struct {
	Origin, Unit int64    // the time of tick 0 and the length of a tick, in microseconds
	Low, High    []uint32 // each tick's halves; High is empty where all are 0
}

// Present reports whether there are times.
func (t *Times) Present() bool { return len(t.Low) > 0 }

// Tick returns a number that ascends with time n. Without times it is 0.
func (t *Times) Tick(n uint32) uint64 {
	switch {
	case len(t.High) > 0:
		return uint64(t.High[n])<<32 | uint64(t.Low[n])
	case len(t.Low) > 0:
		return uint64(t.Low[n])
	}
	return 0
}

// Ticks sets dst to the ticks of the given times, which are present.
func (t *Times) Ticks(dst []uint64, at []uint32) {
	low, high := t.Low, t.High
	for n, place := range at {
		dst[n] = uint64(low[place])
	}
	for n := 0; len(high) > 0 && n < len(at); n++ {
		dst[n] |= uint64(high[at[n]]) << 32
	}
}

// Micros returns the time of a tick, in microseconds since 1970.
func (t *Times) Micros(tick uint64) int64 { return t.Origin + int64(tick)*t.Unit }

func (e *Events) put(set array.Set, prefix string) {
	e.Rows.Put(set, prefix+"rows")
	set[prefix+"time.low"], set[prefix+"time.high"] = e.Time.Low, e.Time.High
	set[prefix+"time.scale"] = []int64{e.Time.Origin, e.Time.Unit}
	set[prefix+"rating"], set[prefix+"weight"], set[prefix+"mark"] = e.Rating, e.Weight, e.Mark
}

func getEvents(set array.Set, prefix string) Events {
	e := Events{
		Rows:   sparse.GetCSR(set, prefix+"rows"),
		Time:   Times{Low: array.Get[uint32](set, prefix+"time.low"), High: array.Get[uint32](set, prefix+"time.high")},
		Rating: array.Get[float32](set, prefix+"rating"),
		Weight: array.Get[float32](set, prefix+"weight"),
		Mark:   array.Get[uint8](set, prefix+"mark"),
	}
	if scale := array.Get[int64](set, prefix+"time.scale"); len(scale) == 2 {
		e.Time.Origin, e.Time.Unit = scale[0], scale[1]
	}
	return e
}
