package split

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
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
	// Ratings asks for History.Rating.
	Ratings bool
	// Now is the clock, which tells the times that lie in the future.
	Now time.Time
}

// Data is a filtered data set, ready to be split.
type Data struct {
	History *interaction.History
	// Steps has the counts after reading and after each step that the protocol has.
	Steps []Step
	// Rule is the protocol's, with the default of By filled in.
	Rule Rule
	// Ordered says that the data has times, and that some user has two different ones.
	Ordered bool
	// Newest is the latest time that was read and is not in the future, or else zero.
	Newest time.Time

	window Window
	// time has the time of each of History.Rows.Edge, under a split that cuts by time.
	time []int64
	// preset has the part of each of History.Rows.Edge, where dates or files decide it.
	preset []Part
}

// Whole returns a history as a data set with no window and no hold-out.
func Whole(history *interaction.History) *Data {
	return &Data{History: history, Rule: Rule{By: ByNone}}
}

// Prepare applies a protocol's filters, and orders what is left. It takes the
// logs' blocks away from them, so that their memory is free when it returns.
func Prepare(ctx context.Context, source Source, protocol Protocol, threads int) (*Data, error) {
	data := &Data{window: protocol.Window, Rule: protocol.Split}
	if err := data.check(source, protocol.Filter); err != nil {
		return nil, err
	}
	rows, err := gather(ctx, source.Logs, threads)
	if err != nil {
		return nil, err
	}
	if data.Newest, err = rows.newest(ctx, source.Now); err != nil {
		return nil, err
	}
	if err := data.filterRows(ctx, rows, source.Catalog, protocol.Filter); err != nil {
		return nil, err
	}
	table, err := rows.byUser(ctx, data.Rule, source.Ratings)
	if err != nil {
		return nil, err
	}
	if err := table.order(ctx, rows.users, rows.items, threads); err != nil {
		return nil, err
	}
	if err := data.settleRule(table.ordered()); err != nil {
		return nil, err
	}
	if err := data.filterNodes(table, protocol.Filter); err != nil {
		return nil, err
	}
	data.History, data.preset = table.history(rows.users, rows.items), table.part
	if data.cutsByTime() {
		data.time = table.time
	}
	if data.window != (Window{}) {
		err = data.record(data.countWindow())
	}
	return data, err
}

// check refuses a protocol that asks for what the files do not have.
func (d *Data) check(source Source, filter Filter) error {
	rows := 0
	for _, log := range source.Logs {
		rows += log.Rows()
		if filter.MinRating != nil && !log.Rated {
			return fault.Inputf("filter.min_rating needs ratings in every file; name their column under columns.rating, or drop the filter")
		}
	}
	switch by := d.Rule.By; {
	case rows > math.MaxInt32:
		return fault.Inputf("%d interactions are more than the limit of %d", rows, math.MaxInt32)
	case !source.Logs[Train].Timed && (by == ByTime || by == ByDate):
		return fault.Inputf("split.by: %s needs timestamps; name their column under columns.time, or split by random", by)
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

// filterRows applies the filters that look at one row at a time.
func (d *Data) filterRows(ctx context.Context, rows *rows, items *catalog.Catalog, filter Filter) error {
	read := Step{"read", rows.count(), rows.users.Len(), rows.items.Len()}
	if err := d.record(read); err != nil {
		return err
	}
	retain := func(name string, keep func(b *block, row int) bool) error {
		step, err := rows.retain(ctx, keep)
		if err != nil {
			return err
		}
		step.Name = name
		return d.record(step)
	}
	if filter.Category != "" {
		has, err := inCategory(items, filter.Category, rows.items)
		if err != nil {
			return err
		}
		keep := func(b *block, row int) bool { return has[b.Item[row]] }
		if err := retain("category: "+filter.Category, keep); err != nil {
			return err
		}
	}
	if filter.MinRating == nil {
		return nil
	}
	least := float32(*filter.MinRating) // as the ratings were rounded
	name := "min_rating: " + strconv.FormatFloat(*filter.MinRating, 'f', -1, 64)
	return retain(name, func(b *block, row int) bool { return b.Rating[row] >= least })
}

// filterNodes records the removal of repeats, and drops users and items with few interactions.
func (d *Data) filterNodes(t *table, filter Filter) error {
	step := d.Steps[len(d.Steps)-1]
	step.Name, step.Interactions = "repeats removed", total(t.degree)
	if err := d.record(step); err != nil {
		return err
	}
	var names []string
	if filter.MinUser > 1 {
		names = append(names, fmt.Sprintf("min_user: %d", filter.MinUser))
	}
	if filter.MinItem > 1 {
		names = append(names, fmt.Sprintf("min_item: %d", filter.MinItem))
	}
	t.pack()
	if names == nil {
		return nil
	}
	t.core(uint32(filter.MinUser), uint32(filter.MinItem))
	return d.record(Step{strings.Join(names, ", "), total(t.degree), nonzero(t.degree), nonzero(t.popularity)})
}

// record appends a step, and refuses one that leaves nothing.
func (d *Data) record(step Step) error {
	d.Steps = append(d.Steps, step)
	if step.Interactions > 0 {
		return nil
	}
	if len(d.Steps) == 1 {
		return fault.Inputf("the data has no interactions")
	}
	before := d.Steps[len(d.Steps)-2]
	return fault.Inputf("nothing is left after %q; before that step there were %d interactions of %d users with %d items, so loosen it",
		step.Name, before.Interactions, before.Users, before.Items)
}

func (d *Data) countWindow() Step {
	step := Step{Name: fmt.Sprintf("window: skip %d", d.window.Skip)}
	if d.window.Take > 0 {
		step.Name += fmt.Sprintf(", take %d", d.window.Take)
	}
	rows, popularity := d.History.Rows, make([]uint32, d.History.ItemIDs.Len())
	for user := range uint32(rows.Len()) {
		from, to := d.window.of(rows.Degree(user))
		for _, item := range rows.Row(user)[from:to] {
			popularity[item]++
		}
		step.Users += min(1, to-from)
	}
	step.Interactions, step.Items = total(popularity), nonzero(popularity)
	return step
}

// of returns the positions that the window keeps of n interactions.
func (w Window) of(n int) (from, to int) {
	switch {
	case n < w.Skip+w.Take:
		return 0, 0
	case w.Take == 0:
		return w.Skip, n
	}
	return w.Skip, w.Skip + w.Take
}

func total(counts []uint32) (sum int) {
	for _, count := range counts {
		sum += int(count)
	}
	return sum
}

func nonzero(counts []uint32) (n int) {
	for _, count := range counts {
		n += int(min(count, 1))
	}
	return n
}
