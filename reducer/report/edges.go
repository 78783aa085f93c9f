package report

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/shard/stage"
)

// edgeColumns fills the columns of an edge file that follow user and item. One that
// the data set has nothing for is nil.
type edgeColumns struct {
	stage   *stage.Stage
	history *interaction.History
	tally   *interaction.Tally
	// plain says that each edge is one event that has every column, so that nothing needs summing.
	plain                          bool
	time, lastTime, rating, weight *columnar.Column

	edges   []uint32
	ticks   []uint64
	times   []int64
	numbers []float32
}

// writeEdges writes a row for each training or held-out edge, by user and then item.
func writeEdges(ctx context.Context, to io.Writer, s *stage.Stage, held bool) error {
	s.Evict()
	history, err := s.History(ctx, s.Run.Stages[s.Index].Dataset)
	if err != nil {
		return err
	}
	edges := s.Graph.Users
	if held {
		edges = s.Holdout.Edges
	}
	details, extra := newEdgeColumns(s, history)
	nextEviction := uint32(0)
	return writeRows(ctx, to, edges, s.UserID, s.ItemID, extra, func(user uint32) {
		if at := s.Graph.Users.Start[user]; at >= nextEviction { // the users before this one are not read again
			s.Evict()
			nextEviction = at + 4*groupRows
		}
		details.addUser(user, edges.Row(user), held)
	})
}

// writeRows writes the user and item of each edge. addUser fills any extra columns.
func writeRows(ctx context.Context, to io.Writer, edges sparse.CSR, userID, itemID func(uint32) []byte, extra columnar.RowGroup, addUser func(uint32)) error {
	group := append(columnar.NewRowGroup([]columnar.Field{{Name: "user", Lookup: userID}, {Name: "item", Lookup: itemID}}), extra...)
	users, items := group[0], group[1]
	var fields []columnar.Field
	for _, column := range group {
		fields = append(fields, column.Field)
		column.Grow(min(groupRows, len(edges.Edge)))
	}
	file, rows := columnar.NewWriter(to, fields, nil), 0
	for user := range uint32(edges.Len()) {
		row := edges.Row(user)
		if rows > 0 && rows+len(row) > groupRows {
			if err := errors.Join(file.Write(group, rows), context.Cause(ctx)); err != nil {
				return err
			}
			rows = 0
		}
		rows += len(row)
		users.RepeatKey(user, len(row))
		items.AddKeys(row)
		if len(extra) > 0 && len(row) > 0 {
			addUser(user)
		}
	}
	if err := file.Write(group, rows); err != nil {
		return err
	}
	return file.Close()
}

func newEdgeColumns(s *stage.Stage, h *interaction.History) (c edgeColumns, all columnar.RowGroup) {
	shape := columnar.Required
	gap := func(mark uint8) bool { return mark&(interaction.NoTime|interaction.NoRating) != 0 }
	if slices.ContainsFunc(h.Mark, gap) || slices.ContainsFunc(h.Repeats.Mark, gap) {
		shape = columnar.Optional
	}
	declare := func(name string, kind columnar.Kind, present bool) *columnar.Column {
		if !present {
			return nil
		}
		all = append(all, &columnar.Column{Name: name, Kind: kind, Shape: shape})
		return all[len(all)-1]
	}
	c = edgeColumns{
		stage: s, history: h, tally: interaction.NewTally(h), plain: shape == columnar.Required && len(h.Repeats.Rows.Edge) == 0,
		time:     declare("time", columnar.Time, h.Time.Present()),
		lastTime: declare("last_time", columnar.Time, h.Repeats.Time.Present()),
		rating:   declare("rating", columnar.Float32, len(h.Rating) > 0),
		weight:   declare("weight", columnar.Float32, h.Weighted()),
	}
	return c, all
}

// addUser adds a user's training or held-out edges.
func (c *edgeColumns) addUser(user uint32, items []uint32, held bool) {
	g, h := c.stage.Graph, c.stage.Holdout
	if c.plain {
		c.tally.Locate(h.UserRef[user])
		c.addPlain(items)
		return
	}
	c.tally.User(h.UserRef[user], h.Cut(user))
	for _, item := range items {
		if held {
			_, trained := slices.BinarySearch(g.Users.Row(user), item)
			c.add(c.tally.Held(h.ItemRef[item], trained))
		} else {
			c.add(c.tally.Before(h.ItemRef[item]))
		}
	}
}

// addPlain goes a column at a time, which is several times as fast as add.
func (c *edgeColumns) addPlain(items []uint32) {
	edges := array.Resize(c.edges, len(items))
	vec.Gather(edges, c.stage.Holdout.ItemRef, items)
	c.tally.Firsts(edges)
	c.edges, c.times, c.numbers = edges, array.Resize(c.times, len(edges)), array.Resize(c.numbers, len(edges))
	if c.time != nil {
		times, all := c.times, c.history.Time
		c.ticks = array.Resize(c.ticks, len(edges))
		all.Ticks(c.ticks, edges)
		for n, tick := range c.ticks {
			times[n] = all.Micros(tick)
		}
		c.time.AddInt64s(times)
	}
	addNumbers := func(column *columnar.Column, all []float32) {
		if column != nil {
			vec.Gather(c.numbers, all, edges)
			column.AddFloat32s(c.numbers)
		}
	}
	addNumbers(c.rating, c.history.Rating)
	addNumbers(c.weight, c.history.Weight)
}

func (c *edgeColumns) add(sum *interaction.Sum) {
	timed := sum.Mark&interaction.NoTime == 0
	addTime(c.time, c.history.Time.Micros(sum.First), timed)
	addTime(c.lastTime, c.history.Time.Micros(sum.Last), timed)
	addNumber(c.rating, sum.Rating, sum.Mark&interaction.NoRating == 0)
	addNumber(c.weight, float32(sum.Weight), true)
}

func addTime(column *columnar.Column, micros int64, known bool) {
	switch {
	case column == nil:
	case known:
		column.AddInt(int(micros))
	default:
		column.AddNulls(1)
	}
}

func addNumber(column *columnar.Column, value float32, known bool) {
	switch {
	case column == nil:
	case known:
		column.AddFloat32s([]float32{value})
	default:
		column.AddNulls(1)
	}
}
