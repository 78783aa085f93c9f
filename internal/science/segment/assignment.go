// Package segment finds the users who seek diversity (Brenner 2015, chapter 3).
package segment

import (
	"github.com/meander/meander/internal/base/array"
)

// The groups that a report has rows for.
const (
	All     = "all"
	Seeking = "seeking"
	Others  = "others"
)

// Assignment is a segmentation's verdict on each of a graph's users.
type Assignment struct {
	Seeks      []uint8   // 1 for the seeking group, else 0
	Tendency   []float64 // NaN for an unclassified user
	Percentile []float64 // of tendency, from 0 to 1; 0 for an unclassified user
}

// Seeking reports whether user is in the seeking group. On a nil Assignment,
// which stands for no segmentation, nobody is. Nor is anyone outside the graph.
func (a *Assignment) Seeking(user uint32) bool {
	return a != nil && int(user) < len(a.Seeks) && a.Seeks[user] != 0
}

// Group returns the name of user's group: [All] on a nil Assignment.
func (a *Assignment) Group(user uint32) string {
	switch {
	case a == nil:
		return All
	case a.Seeking(user):
		return Seeking
	}
	return Others
}

// Arrays returns the assignment in stored form, without copying.
func (a *Assignment) Arrays() array.Set {
	return array.Set{"seeks": a.Seeks, "tendency": a.Tendency, "percentile": a.Percentile}
}

// FromArrays is the inverse of [Assignment.Arrays].
func FromArrays(set array.Set) *Assignment {
	return &Assignment{
		Seeks:      array.Get[uint8](set, "seeks"),
		Tendency:   array.Get[float64](set, "tendency"),
		Percentile: array.Get[float64](set, "percentile"),
	}
}
