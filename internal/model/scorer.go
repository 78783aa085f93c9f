package model

import "math"

// None is the score of an item that a model gives no score.
var None = float32(math.Inf(-1))

// Block is the most users that a [Scorer] is given at once.
const Block = 128

// A Scorer scores users under every cell of a pass. It belongs to one thread,
// and allocates nothing once it is warm. A user's scores under a cell never
// depend on the other users or cells.
type Scorer interface {
	// Score gives sink the scores of each of users in each cell exactly once, in
	// any order.
	Score(users []uint32, sink Sink)
}

// A Sink takes a scorer's output: a call to User, and then that user's Scores
// for some or all of the cells.
type Sink interface {
	// User announces users[at]. reach lists the distinct items that the scores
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

// UserFunc scores one user, in the form that a [Sink] takes. What it returns is
// only read, and only until its next call.
type UserFunc func(user uint32) (reach []uint32, scores []float32)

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

func (e *eachUser) Score(users []uint32, sink Sink) {
	for at, user := range users {
		reach, scores := e.score(user)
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
