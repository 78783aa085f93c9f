// Package export finds or plans one cell's lists, and copies them out of the shards.
package export

import (
	"context"
	"fmt"
	"io"

	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Request says which lists of a cell are wanted.
type Request struct {
	K int
	// AsEvaluated takes the graphs that the cell was tested on, and not all the
	// filtered interactions. Nothing below goes with it, but for Nested.
	AsEvaluated bool
	Filter      serve.Filter
	// AllUsers adds the users whom the filters removed.
	AllUsers bool
	// Similar gives a list to each item, and none to a user.
	Similar bool
	// Fill tops up short and empty lists with popular items.
	Fill   bool
	Nested bool
}

// Lists names the lists of one cell in a run that keeps them.
type Lists struct {
	Request
	Run   *shard.Run
	Cell  int // in Run.Cells
	Split string
	// Notices are what people should know about them.
	Notices []string
}

// Write writes the lists in id order of their users, a group after the other where
// each has a graph of its own. Users whom the filters removed come last.
func (l Lists) Write(ctx context.Context, to io.Writer, format lists.Format) (Counts, error) {
	c := &copier{Lists: l, ShortBecause: map[Reason]int{}, WithoutBecause: map[Reason]int{}}
	var steps []shard.Step
	for _, pass := range l.Run.PassesOf(l.Cell, l.Split) {
		s, err := stage.Open(ctx, l.Run, l.Run.Passes[pass].Stage)
		if err != nil {
			return Counts{}, err
		}
		defer s.Close() // the writer reads the first stage's ids until the end
		if c.file == nil {
			c.file = format(to, lists.Options{ItemIDs: s.ItemIDs, Similar: l.Similar, Nested: l.Nested, Sources: l.Fill})
			steps = l.Run.Datasets[l.Run.Stages[s.Index].Dataset].Steps
			c.kept = s.UserIDs.Len()
		}
		if err := c.copyPass(ctx, s, pass); err != nil {
			return Counts{}, err
		}
	}
	if c.file == nil {
		return Counts{}, fmt.Errorf("%s has no lists on the %s split", l.Run.Name, l.Split)
	}
	if l.Similar {
		c.add(steps[0].Items-c.InInput, 0, l.K, Filtered)
	} else {
		c.add(max(0, c.kept-c.InInput), 0, l.K, NotEvaluated)
		c.add(max(0, steps[0].Users-c.InInput), 0, l.K, Filtered)
		c.add(steps[0].Users+steps[0].Idle-c.InInput, 0, l.K, Idle)
	}
	return c.Counts, c.file.Close()
}
