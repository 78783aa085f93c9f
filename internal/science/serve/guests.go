package serve

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// Invite makes guests those of h, and adds the ones who have an item to those who get a list.
func Invite(h *graph.Holdout, guests graph.Guests) {
	h.Guests, h.Users = guests, slices.Clip(h.Users)
	for guest := range uint32(guests.IDs.Len()) {
		if guests.Items.Degree(guest) > 0 {
			h.Users = append(h.Users, uint32(len(h.UserRef))+guest)
		}
	}
}

// Items returns each of a graph's items as a history of its own, which is never
// given that item. ids are the data set's.
func Items(g *graph.Graph, h *graph.Holdout, ids array.Strings) (guests graph.Guests) {
	for item, ref := range h.ItemRef[:g.Items.Len()] {
		only := []uint32{uint32(item)}
		guests.Add(ids.At(ref), graph.History{Items: only}, only)
	}
	return guests
}

// numbers returns the graph's number for each of a data set's items, or catalog.Unlisted.
func numbers(g *graph.Graph, h *graph.Holdout, items int) []uint32 {
	number := slices.Repeat([]uint32{catalog.Unlisted}, items)
	for item, ref := range h.ItemRef[:g.Items.Len()] {
		number[ref] = uint32(item)
	}
	return number
}

// Removed returns the users of [interaction.History.Removed], with those of their
// items that a graph has. seen is evaluate.seen.
func Removed(ctx context.Context, g *graph.Graph, h *graph.Holdout, removed *interaction.History, seen string, threads int) (guests graph.Guests, err error) {
	fold, err := split.Whole(removed).Fold(ctx, 0, 0, threads)
	if err != nil {
		return guests, err
	}
	own, err := fold.Build(ctx, split.Request{Held: split.Test, Everyone: true, Seen: seen, Recent: true, Strengths: true}, threads)
	if err != nil {
		return guests, err
	}
	number := numbers(g, h, removed.ItemIDs.Len())
	inGraph := func(item uint32) uint32 { return number[own.Holdout.ItemRef[item]] }
	for ref := range uint32(removed.UserIDs.Len()) {
		var history graph.History
		var excluded []uint32
		if user, ok := slices.BinarySearch(own.Holdout.UserRef, ref); ok {
			history = renumber(own.Graph.History(uint32(user)), inGraph)
			excluded = renumber(graph.History{Items: own.Holdout.Excluded(own.Graph, uint32(user))}, inGraph).Items
		}
		guests.Add(removed.UserIDs.At(ref), history, excluded)
	}
	return guests, nil
}

// renumber returns a history with other numbers for its items, and without those that have none.
func renumber(h graph.History, number func(uint32) uint32) (to graph.History) {
	for at, item := range h.Items {
		if item = number(item); item == catalog.Unlisted {
			continue
		}
		to.Items = append(to.Items, item)
		if len(h.Age) > 0 {
			to.Age = append(to.Age, h.Age[at])
		}
		if len(h.Strength) > 0 {
			to.Strength = append(to.Strength, h.Strength[at])
		}
	}
	return to
}

// Basket returns one guest who has touched the items of basket in that order, and
// the ids in it that the graph lacks. ids are the data set's, and seen is evaluate.seen.
func Basket(g *graph.Graph, h *graph.Holdout, ids array.Strings, basket []string, seen string) (guests graph.Guests, unknown []string) {
	number, refs := numbers(g, h, ids.Len()), catalog.Match(array.NewStrings(basket), ids)
	ages, touches := map[uint32]uint32{}, map[uint32]float32{}
	var known []string
	for at, ref := range slices.Backward(refs) {
		if ref == catalog.Unlisted || number[ref] == catalog.Unlisted {
			unknown = append(unknown, basket[at])
			continue
		}
		item := number[ref]
		if touches[item] == 0 {
			ages[item], known = uint32(len(known)), append(known, basket[at])
		}
		touches[item]++
	}
	history := graph.History{Items: slices.Sorted(maps.Keys(ages))}
	for _, item := range history.Items {
		history.Age, history.Strength = append(history.Age, ages[item]), append(history.Strength, touches[item])
	}
	excluded := history.Items
	if seen == split.AllowSeen {
		excluded = nil
	}
	// The id keys the random streams. That of a basket of one is the item's, as in Items.
	slices.Sort(known)
	guests.Add([]byte(strings.Join(known, ",")), history, excluded)
	slices.Reverse(unknown)
	return guests, unknown
}
