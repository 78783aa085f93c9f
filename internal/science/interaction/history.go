package interaction

import "github.com/meander/meander/internal/base/array"

// History is a data set after its filters and before any window or split. Its
// users and items are numbered in id order.
type History struct {
	UserIDs, ItemIDs array.Strings
	// Events has the first event of each pair of user and item. A user's go by time
	// and tie key or, without times, by item.
	Events
	// Repeats has the pairs' other events, by file and then in the same order. It
	// has no rows where there are none, or nothing needs them.
	Repeats Events
	// Removed has the users whom the filters removed, with what they had left of
	// this history's items, which may be nothing. It is nil where there are none.
	Removed *History
}

// Weighted reports whether some pair's events may weigh other than 1 in all.
func (h *History) Weighted() bool { return len(h.Weight) > 0 || len(h.Repeats.Rows.Edge) > 0 }

const removedPrefix = "removed."

// IDArrays returns the ids in stored form, without copying. They are kept apart,
// since scoring needs nothing else of a history.
func (h *History) IDArrays() array.Set {
	set := array.Set{}
	h.UserIDs.Put(set, "user_ids")
	h.ItemIDs.Put(set, "item_ids")
	return set
}

// Arrays returns the rest of the history in stored form, without copying.
func (h *History) Arrays() array.Set {
	set := array.Set{}
	h.putEvents(set, "")
	if h.Removed != nil {
		h.Removed.UserIDs.Put(set, removedPrefix+"user_ids")
		h.Removed.putEvents(set, removedPrefix)
	}
	return set
}

func (h *History) putEvents(set array.Set, prefix string) {
	h.put(set, prefix)
	if len(h.Repeats.Rows.Edge) > 0 {
		h.Repeats.put(set, prefix+"repeats.")
	}
}

// HistoryFromArrays is the inverse of [History.IDArrays] and [History.Arrays] together.
func HistoryFromArrays(set array.Set) *History {
	users := func(prefix string) *History {
		return &History{
			UserIDs: array.GetStrings(set, prefix+"user_ids"), ItemIDs: array.GetStrings(set, "item_ids"),
			Events: getEvents(set, prefix), Repeats: getEvents(set, prefix+"repeats."),
		}
	}
	h := users("")
	if removed := users(removedPrefix); removed.UserIDs.Len() > 0 {
		h.Removed = removed
	}
	return h
}
