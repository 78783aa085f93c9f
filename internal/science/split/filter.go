package split

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/catalog"
)

// filterRows applies the filters that look at one row at a time, and returns the
// span of the times.
func (d *Data) filterRows(ctx context.Context, rows *rows, source Source, protocol Protocol) (span, error) {
	idle, err := rows.idleUsers(ctx)
	if err != nil {
		return span{}, err
	}
	if err := d.record(Step{"read", rows.count(), rows.users.Len() - idle, rows.items.Len(), idle}); err != nil {
		return span{}, err
	}
	d.Types = rows.countTypes()
	if err := protocol.checkTypes(d.Types); err != nil {
		return span{}, err
	}
	if slices.ContainsFunc(d.Types, func(t EventType) bool { return t.Weight == 0 }) {
		if err := d.retain(ctx, rows, "events", (*block).keeps); err != nil {
			return span{}, err
		}
	}
	times, err := rows.span(ctx, source.Now)
	if err != nil {
		return times, err
	}
	if times.newest != noSpan.newest {
		d.Newest = time.UnixMicro(times.newest).UTC()
	}
	if d.Moments, err = protocol.moments(rows, times); err != nil {
		return times, err
	}
	return times, d.applyFilter(ctx, rows, source.Catalog, protocol.Filter)
}

func (d *Data) applyFilter(ctx context.Context, rows *rows, items *catalog.Catalog, filter Filter) error {
	if filter.Since != "" {
		since := d.Moments.Since.UnixMicro()
		keep := func(b *block, row int) bool { return len(b.Time) == 0 || b.Time[row] >= since }
		if err := d.retain(ctx, rows, "since: "+filter.Since, keep); err != nil {
			return err
		}
	}
	if filter.Category != "" {
		has, err := inCategory(items, filter.Category, rows.items)
		if err != nil {
			return err
		}
		keep := func(b *block, row int) bool { return has[b.Item[row]] }
		if err := d.retain(ctx, rows, "category: "+filter.Category, keep); err != nil {
			return err
		}
	}
	if filter.MinRating == nil {
		return nil
	}
	least := float32(*filter.MinRating) // as the ratings were rounded
	name := "min_rating: " + strconv.FormatFloat(*filter.MinRating, 'f', -1, 64)
	return d.retain(ctx, rows, name, func(b *block, row int) bool { return b.Rating[row] >= least })
}

// retain drops the rows that keep refuses, as a step of that name.
func (d *Data) retain(ctx context.Context, rows *rows, name string, keep func(b *block, row int) bool) error {
	step, err := rows.retain(ctx, keep)
	if err != nil {
		return err
	}
	step.Name = name
	return d.record(step)
}

// filterNodes records the removal of repeats, and drops users and items with few interactions.
func (d *Data) filterNodes(t *table, filter Filter) error {
	step := d.Steps[len(d.Steps)-1]
	step.Name, step.Interactions, step.Idle = RepeatsStep, total(t.degree), 0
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
	if names == nil {
		return nil
	}
	t.core(uint32(filter.MinUser), uint32(filter.MinItem))
	return d.record(Step{Name: strings.Join(names, ", "), Interactions: total(t.degree), Users: nonzero(t.degree), Items: nonzero(t.popularity)})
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
