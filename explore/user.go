package explore

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

// User is what a cell knows of a user, and what it is judged on.
type User struct {
	ID string `json:"id"`
	// Previous and Next are the neighbouring users in id order, where there are any.
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
	// History has the training items, and HeldOut the rest, both newest first.
	History []Item `json:"history"`
	HeldOut []Item `json:"held_out"`
}

// User describes one of a cell's users.
func (e *Explorer) User(ctx context.Context, cell, id string) (*User, error) {
	return onCell(ctx, e, cell, func(_ int, stages []*openStage) (*User, error) {
		s, user, err := findUser(stages, id)
		if err != nil {
			return nil, err
		}
		u := &User{ID: string(s.UserID(user)), History: s.newestFirst(user, s.Graph.Users.Row(user)), HeldOut: s.newestFirst(user, s.Holdout.Edges.Row(user))}
		u.Previous, u.Next = neighbours(stages, s.Holdout.UserRef[user])
		return u, nil
	})
}

// Users returns the ids of a cell's first users that begin with prefix, at most
// limit, in id order.
func (e *Explorer) Users(ctx context.Context, cell, prefix string, limit int) ([]string, error) {
	return onCell(ctx, e, cell, func(_ int, stages []*openStage) ([]string, error) {
		all, ids := stages[0].UserIDs, []string{}
		for ref := uint32(0); int(ref) < all.Len() && len(ids) < limit; ref++ {
			if !bytes.HasPrefix(all.At(ref), []byte(prefix)) {
				continue
			}
			if s, _ := stageOf(stages, ref); s != nil {
				ids = append(ids, all.String(ref))
			}
		}
		return ids, nil
	})
}

// findUser returns the stage that has a user, and their number in its graph.
func findUser(stages []*openStage, id string) (*openStage, uint32, error) {
	all := stages[0].UserIDs
	for ref := range uint32(all.Len()) {
		if string(all.At(ref)) != id {
			continue
		}
		s, user := stageOf(stages, ref)
		if s == nil {
			return nil, 0, fault.Inputf("user %q has no list: the window or the split left them nothing to train on", id)
		}
		return s, user, nil
	}
	if trimmed := strings.TrimSpace(id); trimmed != id { // as it comes from a pasted cell of a spreadsheet
		return findUser(stages, trimmed)
	}
	return nil, 0, fault.Inputf("there is no user %q: the data set lacks that id, or its filters dropped the user. One that it has is %q",
		id, stages[0].UserID(0))
}

// stageOf returns the stage that has one of the data set's users, or nil, and
// their number in its graph.
func stageOf(stages []*openStage, ref uint32) (*openStage, uint32) {
	for _, s := range stages {
		if user, ok := slices.BinarySearch(s.Holdout.UserRef, ref); ok {
			return s, uint32(user)
		}
	}
	return nil, 0
}

// neighbours returns the ids of the stages' users before and after one.
func neighbours(stages []*openStage, ref uint32) (previous, next string) {
	all := stages[0].UserIDs
	nearest := func(step int) string {
		for other := int(ref) + step; other >= 0 && other < all.Len(); other += step {
			if s, _ := stageOf(stages, uint32(other)); s != nil {
				return all.String(uint32(other))
			}
		}
		return ""
	}
	return nearest(-1), nearest(+1)
}

// newestFirst describes some of a user's items, given in the graph's numbering.
func (s *openStage) newestFirst(user uint32, items []uint32) []Item {
	wanted := make(map[uint32]bool, len(items))
	for _, item := range items {
		wanted[s.Holdout.ItemRef[item]] = true
	}
	described := make([]Item, 0, len(items))
	for _, ref := range slices.Backward(s.history.Rows.Row(s.Holdout.UserRef[user])) {
		if wanted[ref] {
			described = append(described, s.item(ref))
		}
	}
	return described
}
