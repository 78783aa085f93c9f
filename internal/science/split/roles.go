package split

import (
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/interaction"
)

// The values of Request.Seen: which of their own training items a user can be given.
const (
	ExcludeSeen = "exclude" // none
	TargetSeen  = "target"  // those on which they have no training event of a target type
	AllowSeen   = "allow"   // all
)

// A role has a bit for each thing that a pair is to a graph.
type role = uint8

const (
	inWindow role = 1 << iota
	trained
	excluded // it is trained on, and no candidate for its user
	relevant // it has a held-out event of a target type, and is not excluded
)

// roles returns a function that sets the roles of a user's pairs, for one of threads.
func (f *Fold) roles(r Request, threads int) func(thread int, user uint32, roles []role) {
	byPart := [Outside + 1]role{inWindow, inWindow, inWindow, 0}
	for part := range r.Held {
		byPart[part] |= trained | excluded
	}
	byPart[r.Held] |= relevant
	byEvents := r.listsSeen() || slices.ContainsFunc(f.History.Mark, isNoTarget)
	tallies := parallel.Scratch(threads, func() *interaction.Tally { return interaction.NewTally(f.History) })
	return func(thread int, user uint32, roles []role) {
		items, parts := f.Row(user)
		for at, part := range parts {
			roles[at] = byPart[part]
		}
		if byEvents {
			tallies(thread).User(user, f.Cut(user, r.Held))
			r.refine(roles, items, tallies(thread))
		}
	}
}

func isNoTarget(mark uint8) bool { return mark&interaction.NoTarget != 0 }

// listsSeen reports whether a user can be given some of their own training items.
func (r Request) listsSeen() bool { return r.Seen == TargetSeen || r.Seen == AllowSeen }

// refine changes the roles that a user's pairs have by their parts to those that
// their events give them.
func (r Request) refine(roles []role, items []uint32, tally *interaction.Tally) {
	for at, item := range items {
		role := &roles[at]
		if *role&trained != 0 && (r.Seen == AllowSeen || r.Seen == TargetSeen && !tally.Before(item).Target) {
			*role = *role&^excluded | relevant
		}
		if *role&relevant != 0 && !tally.Held(item, *role&trained != 0).Target {
			*role &^= relevant
		}
	}
}

// CheckSeen refuses a value of Request.Seen that a resolved rule cannot serve.
func CheckSeen(seen string, rule Rule) error {
	if (Request{Seen: seen}).listsSeen() && (rule.By == ByTime || rule.By == ByRandom) {
		return fault.Inputf("evaluate.seen: %s splits events, not pairs of user and item, so it needs a split by date, given or none; "+
			"for example, split: {by: date, at: -7d}", seen)
	}
	return nil
}
