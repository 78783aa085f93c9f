package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/formats/result"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// copier takes lists from shards to a file, and counts them.
type copier struct {
	Lists
	Counts
	file lists.Writer
	kept int // the users that the filters left

	stage  *stage.Stage
	filler *serve.Filler
	next   uint32 // the first of the stage's users and guests who is not yet counted
	items  []uint32
	scores []float32
}

func (c *copier) copyPass(ctx context.Context, s *stage.Stage, pass int) error {
	c.stage, c.filler, c.next = s, serve.NewFiller(s.Graph, s.Holdout), 0
	if c.Similar {
		c.next = uint32(s.Graph.Users.Len())
	}
	for _, part := range c.Run.Shards(pass) {
		if err := c.copyShard(ctx, part); err != nil {
			return err
		}
	}
	return c.skipTo(uint32(s.Graph.Users.Len() + s.Holdout.Guests.IDs.Len()))
}

func (c *copier) copyShard(ctx context.Context, part shard.Shard) error {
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
			if err := c.copyBlock(&block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) copyBlock(block *result.Block) error {
	if block.K != c.K {
		return nil
	}
	for n, user := range block.Users {
		if err := c.skipTo(user); err != nil {
			return err
		}
		items, scores := block.List(n)
		if err := c.write(items, scores, Unscored); err != nil {
			return err
		}
	}
	return nil
}

// skipTo deals with the users before one, who were not scored.
func (c *copier) skipTo(user uint32) error {
	for h := c.stage.Holdout; c.next < user; {
		why := NotEvaluated
		if guest, ok := h.Guest(c.next); ok && h.Guests.Items.Degree(guest) == 0 {
			why = NoHistory
		} else if ok {
			why = Stranger
		}
		if err := c.write(nil, nil, why); err != nil {
			return err
		}
	}
	return nil
}

// write fills, counts and writes the next user's list. why is the reason if it is
// short although there are more candidates.
func (c *copier) write(items []uint32, scores []float32, why Reason) error {
	user := c.next
	c.next++
	c.items, c.scores = c.filler.Fill(append(c.items[:0], items...), user, c.K), append(c.scores[:0], scores...)
	if why != NotEvaluated && (c.Fill || len(c.items) == len(items)) {
		why = NoCandidates
	}
	if !c.Fill {
		c.items = c.items[:len(items)]
	}
	filled := len(c.items) - len(items)
	c.add(1, len(c.items), c.K, why)
	c.Filled += filled
	if len(c.items) == 0 {
		return nil
	}
	// A filled item has no score. It gets one that keeps the list in order.
	least := float32(0)
	for _, score := range scores {
		least = min(least, score)
	}
	for range filled {
		c.scores = append(c.scores, least)
	}
	for at, item := range c.items {
		c.items[at] = c.stage.Holdout.ItemRef[item]
	}
	return c.file.Add(lists.List{Owner: c.stage.UserID(user), Items: c.items, Scores: c.scores, Filled: filled})
}
