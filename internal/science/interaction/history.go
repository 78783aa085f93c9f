package interaction

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
)

// History is a data set after its filters and before any window or split. Its
// users and items are numbered in id order.
type History struct {
	UserIDs, ItemIDs array.Strings
	// Rows has each user's items by time and tie key or, without times, by item.
	Rows sparse.CSR
	// Rating has the rating of each of Rows.Edge. It is empty unless a distance
	// needs ratings.
	Rating []float32
}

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
	set := array.Set{"rating": h.Rating}
	h.Rows.Put(set, "rows")
	return set
}

// HistoryFromArrays is the inverse of [History.IDArrays] and [History.Arrays] together.
func HistoryFromArrays(set array.Set) *History {
	return &History{
		UserIDs: array.GetStrings(set, "user_ids"),
		ItemIDs: array.GetStrings(set, "item_ids"),
		Rows:    sparse.GetCSR(set, "rows"),
		Rating:  array.Get[float32](set, "rating"),
	}
}
