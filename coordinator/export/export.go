// Package export copies one cell's lists out of a run's shards.
package export

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Lists names the lists of one cell in a run that keeps them.
type Lists struct {
	Run   *shard.Run
	Cell  int // in Run.Cells
	Split string
	K     int
}

// Counts says what was written.
type Counts struct {
	Rows  int `json:"rows"`
	Users int `json:"users"`
	// Without is how many of the data set's users, after its filters, have no row.
	Without int `json:"users_without_list"`
}

// Write writes the lists in id order of their users, a group after the other
// where each has a graph of its own.
func (l Lists) Write(ctx context.Context, to io.Writer, format lists.Format) (Counts, error) {
	c := &copier{Lists: l}
	for _, pass := range l.Run.PassesOf(l.Cell, l.Split) {
		s, err := stage.Open(ctx, l.Run, l.Run.Passes[pass].Stage)
		if err != nil {
			return Counts{}, err
		}
		defer s.Close() // the writer reads the first stage's ids until the end
		if c.file == nil {
			c.file, c.Without = format(to, s.UserIDs, s.ItemIDs), s.UserIDs.Len()
		}
		for _, part := range l.Run.Shards(pass) {
			if err := c.copyShard(ctx, s, part); err != nil {
				return Counts{}, err
			}
		}
	}
	if c.file == nil {
		return Counts{}, fmt.Errorf("%s has no lists on the %s split", l.Run.Name, l.Split)
	}
	c.Without -= c.Users
	return c.Counts, c.file.Close()
}

type copier struct {
	Lists
	Counts
	file  lists.Writer
	items []uint32
}

func (c *copier) copyShard(ctx context.Context, s *stage.Stage, part shard.Shard) error {
	unreadable := func(err error) error {
		return fmt.Errorf("shard %s: %w; meander rerun %s computes it again", part.ID, err, c.Run.Name)
	}
	data, err := c.Run.Store.Get(ctx, c.Run.ShardKey(part.ID))
	if err != nil {
		return unreadable(err)
	}
	rows, err := result.Open(data, c.Run.Label(part.ID))
	if err != nil {
		return unreadable(err)
	}
	position := slices.Index(c.Run.Passes[part.Pass].Cells, c.Cell)
	for n := range rows.RowGroups() {
		blocks, err := rows.Blocks(n, func(cell int) bool { return cell == position })
		if err != nil {
			return unreadable(err)
		}
		for _, block := range blocks {
			if block.K != c.K {
				continue
			}
			if err := c.copyBlock(s, &block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) copyBlock(s *stage.Stage, block *result.Block) error {
	for n, user := range block.Users {
		items, scores := block.List(n)
		if len(items) == 0 {
			continue
		}
		c.items = c.items[:0]
		for _, item := range items {
			c.items = append(c.items, s.Holdout.ItemRef[item])
		}
		if err := c.file.Add(s.Holdout.UserRef[user], c.items, scores); err != nil {
			return err
		}
		c.Users, c.Rows = c.Users+1, c.Rows+len(items)
	}
	return nil
}
