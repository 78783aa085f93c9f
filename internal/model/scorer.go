package model

import "math"

// None is the score of an item that a model gives no score.
var None = float32(math.Inf(-1))

// Block is the most users that a [Scorer] is given at once.
const Block = 64

// A Scorer scores users under every cell of a pass. It belongs to one thread,
// and allocates nothing once it is warm. A user's scores under a cell never
// depend on the other users or cells.
type Scorer interface {
	// Score gives each of users to sink exactly once, in any order.
	Score(users []uint32, sink Sink)
}

// A Sink takes a scorer's output: for each user, one call to User and then one
// to Scores for each cell, in any order.
type Sink interface {
	// User announces users[at]. reach lists the distinct items that the scores
	// will be for, in any order, and stays valid until the next call. Nil stands
	// for every item in order; an item outside reach has no score.
	User(at int, reach []uint32)
	// Scores gives a finite score or [None] for each item of reach. The sink may
	// overwrite them.
	Scores(cell int, scores []float32)
}
