package segment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
)

// Input is what a graph's users are segmented from. Its items are numbered as
// in the catalogue.
type Input struct {
	Graph   *graph.Graph
	ItemRef []uint32 // the number of each of the graph's items
	Catalog *catalog.Catalog
	Items   int // how many of the catalogue's first items the data set has
	// Known appends, in time order, the items that one of the graph's users had
	// chosen by their last training item and that are not held out.
	Known func(items []uint32, user uint32) []uint32

	// last is kept for the next setting, which in a grid mostly differs only in
	// how it judges.
	last *evidence
}

// Result is an assignment, with what it rests on.
type Result struct {
	Assignment
	Picks    []uint16 // how many each user has
	Featured int      // the data set's items that have a tag
}

// evidence is what a method judges by.
type evidence struct {
	values  param.Values
	items   *vectors
	picks   sparse.CSR // none for a user with fewer than two
	counts  []uint16   // of each user's picks
	pooled  *pool      // made on first use
	threads int
}

// evidence returns what a setting judges by.
func (in *Input) evidence(v param.Values, threads int) (*evidence, error) {
	differs := func(p param.Spec) bool { return v[p.Name] != in.last.values[p.Name] }
	if in.last == nil || slices.ContainsFunc([]param.Spec{features, distance, threshold, tfidf, first}, differs) {
		items, err := newVectors(v, in)
		if err != nil {
			return nil, err
		}
		in.last = &evidence{items: items}
		in.last.picks, in.last.counts = choosePicks(in, items.tags, v.Int(first.Name))
	}
	in.last.values, in.last.threads = v, threads
	return in.last, nil
}

// A judge gives NaN as the tendency of a user without picks.
type judge func(ctx context.Context, e *evidence) (tendency []float64, bar float64, err error)

// Assign segments a graph's users under a setting that [Resolve] returned.
func Assign(ctx context.Context, setting param.Setting, in *Input, threads int) (*Result, error) {
	e, err := in.evidence(setting.Values, threads)
	if err != nil {
		return nil, err
	}
	r := &Result{Picks: e.counts}
	for item := range uint32(in.Items) {
		r.Featured += min(1, e.items.tags.Degree(item))
	}
	if users, lost := len(r.Picks), countBelow(r.Picks, 2); 2*lost > users {
		return nil, fault.Inputf("%d of %d users have fewer than two items with %s, and %d of %d items have any; "+
			"check that the features use the data set's item ids, or set features: ratings",
			lost, users, setting.Values[features.Name], r.Featured, in.Items)
	}
	var bar float64
	if r.Tendency, bar, err = lookup(setting.Name).judge(ctx, e); err != nil {
		return nil, err
	}
	r.Seeks = make([]uint8, len(r.Tendency))
	for user, tendency := range r.Tendency {
		if tendency > bar {
			r.Seeks[user] = 1
		}
	}
	r.Percentile = percentiles(r.Tendency)
	return r, nil
}

// choosePicks returns each user's first featured items, and how many they are.
func choosePicks(in *Input, tags sparse.CSR, most int) (picks sparse.CSR, counts []uint16) {
	counts = make([]uint16, in.Graph.Users.Len())
	picks.Start = make([]uint32, 1, len(counts)+1)
	var known []uint32
	for user := range uint32(len(counts)) {
		known = in.Known(known[:0], user)
		known = slices.DeleteFunc(known, func(item uint32) bool { return tags.Degree(item) == 0 })
		if counts[user] = uint16(min(most, len(known))); counts[user] >= 2 {
			picks.Edge = append(picks.Edge, known[:counts[user]]...)
		}
		picks.Start = append(picks.Start, uint32(len(picks.Edge)))
	}
	return picks, counts
}

func countBelow(picks []uint16, least int) (users int) {
	for _, n := range picks {
		if int(n) < least {
			users++
		}
	}
	return users
}

// perUser returns of(user) for each user with picks, and NaN for the others.
func (e *evidence) perUser(of func(user uint32) float64) []float64 {
	all := make([]float64, e.picks.Len())
	for user := range uint32(len(all)) {
		all[user] = math.NaN()
		if e.picks.Degree(user) > 0 {
			all[user] = of(user)
		}
	}
	return all
}

// percentiles ranks the classified users from 0 to 1. Ties share their mean rank.
func percentiles(tendency []float64) []float64 {
	var order []int
	for user, t := range tendency {
		if !math.IsNaN(t) {
			order = append(order, user)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(tendency[a], tendency[b]) })
	percentile := make([]float64, len(tendency))
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && tendency[order[to]] == tendency[order[from]] {
			to++
		}
		share := 0.5
		if len(order) > 1 {
			share = float64(from+to-1) / float64(2*(len(order)-1))
		}
		for _, user := range order[from:to] {
			percentile[user] = share
		}
	}
	return percentile
}

// Members returns the users of one group, and the result for them alone.
func (r *Result) Members(group string) (users []uint32, theirs *Result) {
	theirs = &Result{Featured: r.Featured}
	for user := range uint32(len(r.Seeks)) {
		if r.Group(user) == group {
			users = append(users, user)
			theirs.Seeks = append(theirs.Seeks, r.Seeks[user])
			theirs.Tendency = append(theirs.Tendency, r.Tendency[user])
			theirs.Percentile = append(theirs.Percentile, r.Percentile[user])
			theirs.Picks = append(theirs.Picks, r.Picks[user])
		}
	}
	return users, theirs
}

// Counts returns how many users seek, how many are unclassified, and how many of
// the classified have fewer picks than the setting asks for.
func (r *Result) Counts(setting param.Setting) (seeking, unclassified, fewPicks int) {
	for _, seeks := range r.Seeks {
		seeking += int(seeks)
	}
	unclassified = countBelow(r.Picks, 2)
	return seeking, unclassified, countBelow(r.Picks, setting.Values.Int(first.Name)) - unclassified
}
