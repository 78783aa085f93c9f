// Package interaction holds a data set as it was read, before any filter.
package interaction

import "github.com/meander/meander/internal/base/array"

// Log is every row of an interaction file. Neither the order of its rows nor
// that of its ids may touch a result.
type Log struct {
	// Users and Items are the distinct ids, in any order.
	Users, Items array.Strings
	// Dropped counts the rows that are no interactions, such as returns. Their users
	// are among Users, though they may have no other row.
	Dropped int
	// Events is the distinct event types, in any order. It is empty without a column of them.
	Events array.Strings
	// Blocks hold the rows in pieces, so that reading never copies them to grow.
	Blocks []Block
	// Rated, Timed and Weighted say whether the blocks have ratings, times and weights.
	Rated, Timed, Weighted bool
}

// Block is some of a log's rows, a column a slice.
type Block struct {
	User, Item []uint32 // positions in Log.Users and Log.Items
	Rating     []float32
	Time       []int64   // microseconds since 1970, UTC
	Event      []uint32  // positions in Log.Events
	Weight     []float32 // above 0
	Score      []float64 // in place of Rating, in the lists of another system
}

// Rows returns the number of rows.
func (l *Log) Rows() int {
	rows := 0
	for _, block := range l.Blocks {
		rows += len(block.User)
	}
	return rows
}
