// Package rank takes one user from scores to a list.
//
// Its work grows with the items that a model reached, not with the catalogue.
package rank

import (
	"math"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// What an item is to the current user, as a sum that vector loops can compare.
// Only barred outlasts a call to User.
const (
	barred = 1 << iota
	own
	relevant
)

// Ranker belongs to one thread, and allocates nothing once it is warm.
type Ranker struct {
	graph   *graph.Graph
	holdout *graph.Holdout
	role    []float32 // by item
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
	roles      []float32 // of reach
	marked     []uint32  // positions in reach of the items with a role
	comparer   comparer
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
	r := &Ranker{graph: g, holdout: holdout, role: make([]float32, holdout.Limit)}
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
	r.addRoles(1)
	r.roles = array.Resize(r.roles, len(reach))
	vec.Gather(r.roles, r.role, reach)
	r.addRoles(-1)
	r.marked = vec.AtLeast(array.Resize(r.marked, len(reach)), r.roles, barred)
	// Each position goes into both lists and stays in one, so that no branch is mispredicted.
	hidden, wanted, found := array.Resize(r.hidden, len(r.marked)), array.Resize(r.wanted, len(r.marked)), 0
	for n, at := range r.marked {
		hidden[n-found], wanted[found] = at, at
		if math.Float32bits(r.roles[at]) == math.Float32bits(relevant) {
			found++
		}
	}
	r.hidden, r.wanted = hidden[:len(hidden)-found], wanted[:found]
}

// addRoles sets the user's own roles, or with a sign of −1 clears them again.
func (r *Ranker) addRoles(sign float32) {
	for _, item := range r.seen {
		r.role[item] += float32(sign * own)
	}
	for _, item := range r.relevant {
		r.role[item] += float32(sign * relevant)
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
