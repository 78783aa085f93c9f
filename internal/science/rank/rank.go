// Package rank takes one user from scores to a list.
//
// Its work grows with the items that a model reached, not with the catalogue.
package rank

import (
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// What an item is to the current user. Only barred outlasts a call to User.
const (
	barred = 1 << iota
	own
	relevant
)

// Ranker belongs to one thread, and allocates nothing once it is warm.
type Ranker struct {
	graph   *graph.Graph
	holdout *graph.Holdout
	role    []uint8 // by item
	top     Top
	common  common

	seen       []uint32
	reach      []uint32
	hidden     []uint32 // positions in reach of the seen items and, unless it is nil, the barred ones
	wanted     []uint32 // positions in reach of the relevant items
	relevant   []uint32
	candidates int
	bars       []float32 // the scores of the relevant items
	rivals     []float32
	contest    contest
}

// Ranking is the head of a user's ranking. It is valid until the next call to Rank.
type Ranking struct {
	Items  []uint32 // best first
	Scores []float32
	// AUC is that of the whole ranking, or NaN where it is undefined.
	AUC float64
}

// New returns a Ranker for the users of a graph.
func New(g *graph.Graph, holdout *graph.Holdout) *Ranker {
	r := &Ranker{graph: g, holdout: holdout, role: make([]uint8, holdout.Limit)}
	for _, item := range holdout.Barred {
		r.role[item] = barred
	}
	return r
}

// User starts on a user, with the reach that a model.Sink is given.
func (r *Ranker) User(user uint32, reach []uint32) {
	r.Start(r.holdout.Excluded(r.graph, user), r.holdout.Relevant(user), reach)
}

// Start is [Ranker.User] for any history. seen has the items that it may not be
// given. Both lists ascend, and they have no item in common.
func (r *Ranker) Start(seen, held, reach []uint32) {
	r.seen, r.reach, r.relevant = seen, reach, held
	r.candidates = r.holdout.Candidates()
	for _, item := range seen {
		if r.role[item] != barred {
			r.candidates--
		}
	}

	r.hidden, r.wanted = r.hidden[:0], r.wanted[:0]
	if reach == nil {
		r.hidden = append(r.hidden, seen...)
		for _, item := range r.relevant {
			if int(item) < r.graph.Items.Len() {
				r.wanted = append(r.wanted, item)
			}
		}
		return
	}
	r.toggle(seen)
	for at := nextWithRole(r.role, reach, 0); at < len(reach); at = nextWithRole(r.role, reach, at+1) {
		if r.role[reach[at]] == relevant {
			r.wanted = append(r.wanted, uint32(at))
		} else {
			r.hidden = append(r.hidden, uint32(at))
		}
	}
	r.toggle(seen)
}

// nextWithRole returns the first position in reach, from at on, of an item that
// has a role. Few have, so it looks at four at a time.
func nextWithRole(role []uint8, reach []uint32, at int) int {
	rest := reach[at:]
	for len(rest) >= 4 && role[rest[0]]|role[rest[1]]|role[rest[2]]|role[rest[3]] == 0 {
		rest = rest[4:]
	}
	for len(rest) > 0 && role[rest[0]] == 0 {
		rest = rest[1:]
	}
	return len(reach) - len(rest)
}

// toggle sets the user's own roles, or clears them again.
func (r *Ranker) toggle(seen []uint32) {
	for _, item := range seen {
		r.role[item] ^= own
	}
	for _, item := range r.relevant {
		r.role[item] ^= relevant
	}
}

// Rank returns the current user's n best candidates. It overwrites scores.
func (r *Ranker) Rank(scores []float32, n int) Ranking {
	for _, at := range r.hidden {
		scores[at] = model.None
	}
	if r.reach == nil {
		r.hideBarred(scores)
	}
	items, best := r.top.Best(r.reach, scores, n)
	return Ranking{Items: items, Scores: best, AUC: r.auc(r.losses(scores))}
}

func (r *Ranker) hideBarred(scores []float32) {
	for _, item := range r.holdout.Barred {
		scores[item] = model.None
	}
}
