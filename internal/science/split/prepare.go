package split

import (
	"context"
	"math"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/interaction"
)

// Source is what was read for a data set.
type Source struct {
	// Logs has the interactions under Train, and any given hold-outs under their parts.
	Logs    map[Part]*interaction.Log
	Catalog *catalog.Catalog
	// Repeats asks for History.Repeats, which data with event types or weights always gets.
	Repeats bool
	// Now is the clock, which tells the times that lie in the future.
	Now time.Time
}

// Data is a filtered data set, ready to be split.
type Data struct {
	History *interaction.History
	// Steps has the counts after reading and after each step that the protocol has.
	Steps []Step
	// Types has the event types that were read, the most common first.
	Types []EventType
	// Rule is the protocol's, with the default of By filled in.
	Rule    Rule
	Moments Moments
	// Ordered says that the data has times, and that some user has two different ones.
	Ordered bool
	// Newest is the latest time that was read and is not in the future, or else zero.
	Newest time.Time

	window Window
}

// Whole returns a history as a data set with no window and no hold-out.
func Whole(history *interaction.History) *Data {
	return &Data{History: history, Rule: Rule{By: ByNone}}
}

// Prepare applies a protocol's filters, and orders what is left. It takes the
// logs' blocks away from them, so that their memory is free when it returns.
func Prepare(ctx context.Context, source Source, protocol Protocol, threads int) (*Data, error) {
	if err := protocol.check(source); err != nil {
		return nil, err
	}
	data := &Data{window: protocol.Window, Rule: protocol.Split}
	main := source.Logs[Train]
	keepRepeats := source.Repeats || main.Weighted || main.Events.Len() > 0
	rows, err := gather(ctx, source.Logs, protocol, threads)
	if err != nil {
		return nil, err
	}
	times, err := data.filterRows(ctx, rows, source, protocol)
	if err != nil {
		return nil, err
	}
	table, err := rows.byUser(ctx, times)
	if err != nil {
		return nil, err
	}
	if err := data.settleRule(table.ordered()); err != nil {
		return nil, err
	}
	if err := table.order(ctx, rows.users, rows.items, keepRepeats, threads); err != nil {
		return nil, err
	}
	table.pack(keepRepeats)
	if err := data.filterNodes(table, protocol.Filter); err != nil {
		return nil, err
	}
	data.History = table.history(rows.users, rows.items)
	data.settleValidation()
	if data.window != (Window{}) {
		err = data.record(data.countWindow())
	}
	return data, err
}

// check refuses a protocol that asks for what the files do not have.
func (p Protocol) check(source Source) error {
	rows, timed := 0, source.Logs[Train].Timed
	for _, log := range source.Logs {
		rows += log.Rows()
		if p.Filter.MinRating != nil && !log.Rated {
			return fault.Inputf("filter.min_rating needs ratings in every file; name their column under columns.rating, or drop the filter")
		}
	}
	switch by := p.Split.By; {
	case rows > math.MaxInt32:
		return fault.Inputf("%d interactions are more than the limit of %d", rows, math.MaxInt32)
	case !timed && (by == ByTime || by == ByDate):
		return fault.Inputf("split.by: %s needs timestamps; name their column under columns.time, or split by random", by)
	case !timed && p.Filter.Since != "":
		return fault.Inputf("filter.since needs timestamps; name their column under columns.time, or drop the filter")
	}
	return nil
}

// settleRule fills in the default split, once it is known whether the times order anything.
func (d *Data) settleRule(ordered bool) error {
	d.Ordered, d.Rule = ordered, d.Rule.Resolve(ordered)
	switch {
	case d.Rule.By == ByTime && !ordered:
		return fault.Inputf("split.by: time cannot tell which interactions came last, because no user has two different times; " +
			"name another column under columns.time, or split by random")
	case d.Rule.Repeats > 1 && d.Rule.By != ByRandom:
		return fault.Inputf("split.repeats needs split.by: random, and data with timestamps is split by time unless the sweep says so")
	}
	return nil
}
