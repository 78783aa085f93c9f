package model

import (
	"math"

	"github.com/meander/meander/internal/science/graph"
)

// None is the score of an item that a model gives no score.
var None = float32(math.Inf(-1))

// Block is the most histories that a [Scorer] is given at once, unless it is a [BulkScorer].
const Block = 128

// A BulkScorer is quicker on larger blocks.
type BulkScorer interface {
	// Block returns how many histories the scorer is best given at once.
	Block() int
}

// BlockOf returns the most histories that a scorer may be given at once.
func BlockOf(s Scorer) int {
	if bulk, ok := s.(BulkScorer); ok {
		return max(Block, bulk.Block())
	}
	return Block
}

// A Scorer scores histories under every cell of a pass. It belongs to one thread,
// and allocates nothing once it is warm. A history's scores under a cell never
// depend on the other histories or cells.
type Scorer interface {
	// Score gives sink the scores of each history in each cell exactly once, in
	// any order.
	Score(histories []graph.History, sink Sink)
}

// A Sink takes a scorer's output: a call to User, and then that user's Scores
// for some or all of the cells.
type Sink interface {
	// User announces histories[at]. reach lists the distinct items that the scores
	// will be for, in any order, and stays valid until the next call. Nil stands
	// for every item in order; an item outside reach has no score.
	User(at int, reach []uint32)
	// Scores gives a finite score or [None] for each item of reach. The sink may
	// overwrite them.
	Scores(cell int, scores []float32)
	// Common stands in for Scores where reach is nil and every user gets this very
	// slice, of finite scores. The sink only reads it, and need sort it only once.
	Common(cell int, scores []float32)
}

// A Chooser is a Sink that knows which items may be recommended. Under any
// other, all may.
type Chooser interface {
	// Best takes what Scores would, and returns the user's n best candidates, best
	// first, without recording them. They are valid until the sink's next call.
	Best(scores []float32, n int) []uint32
}

// UserFunc scores one user, in the form that a [Sink] takes. What it returns is
// only read, and only until its next call.
type UserFunc func(graph.History) (reach []uint32, scores []float32)

// EachUser is the rest of [Definition.Open] for a model that scores one user at
// a time, and the same in every cell of a pass. perThread is called once for
// each thread.
func EachUser(pass Pass, perThread func() UserFunc) func() Scorer {
	return func() Scorer { return &eachUser{Repeater{Cells: len(pass.Cells)}, perThread()} }
}

type eachUser struct {
	Repeater
	score UserFunc
}

func (e *eachUser) Score(histories []graph.History, sink Sink) {
	for at, h := range histories {
		reach, scores := e.score(h)
		e.Give(sink, at, reach, scores)
	}
}

// Repeater gives a sink the same scores for every cell.
type Repeater struct {
	Cells int
	spare []float32
}

// Give announces the user at, and gives a copy of scores for each cell.
func (r *Repeater) Give(sink Sink, at int, reach []uint32, scores []float32) {
	sink.User(at, reach)
	for cell := range r.Cells {
		r.spare = append(r.spare[:0], scores...)
		sink.Scores(cell, r.spare)
	}
}
