package split

import (
	"context"

	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/interaction"
)

// Fold is a history with each interaction in its part.
type Fold struct {
	History *interaction.History
	Parts   []Part // of each of History.Rows.Edge

	data *Data
}

// Row returns a user's items in time order, and their parts.
func (f *Fold) Row(user uint32) ([]uint32, []Part) {
	rows := f.History.Rows
	return rows.Row(user), f.Parts[rows.Start[user]:rows.Start[user+1]]
}

// Fold applies the window and the split. A user's random hold-outs depend only
// on the seed, the fold's number, their id and how many interactions they have.
func (d *Data) Fold(ctx context.Context, seed, number, threads int) (*Fold, error) {
	fold := &Fold{d.History, make([]Part, len(d.History.Rows.Edge)), d}
	preset := d.Rule.By == ByDate || d.Rule.By == ByGiven
	// A hold-out that is absent, a moment or a file has no size, so it cuts nothing.
	var test Size
	if !preset {
		test, _ = ParseSize(d.Rule.Test)
	}
	validation, _ := ParseSize(d.Rule.Validation)
	random := d.random()
	streams := rng.New("split", seed).For(uint64(number))

	cutters := make([]cutter, threads)
	err := parallel.Ranges(ctx, threads, d.History.Rows.Len(), userGrain, func(thread, from, to int) error {
		c := &cutters[thread]
		for user := uint32(from); user < uint32(to); user++ {
			_, parts := fold.Row(user)
			for at := 0; preset && at < len(parts); at++ {
				parts[at] = d.preset(&d.History.Events, d.History.Rows.Start[user]+uint32(at))
			}
			c.window(parts, d.window)
			c.random = nil
			if random {
				c.stream = streams.For(rng.ID(d.History.UserIDs.At(user)))
				c.random = &c.stream
			}
			c.hold(parts, Test, test)
			c.hold(parts, Validation, validation)
		}
		return nil
	})
	return fold, err
}

// cutter holds out the interactions of one user after another.
type cutter struct {
	train  []uint32    // the positions that are still in Train
	random *rng.Stream // nil to take the latest
	stream rng.Stream
	sizes  [Outside]map[int]int // Size.Of so far, by part: its exact arithmetic is slow
}

// window marks what lies outside w, and starts on the rest.
func (c *cutter) window(parts []Part, w Window) {
	from, to := w.of(len(parts))
	c.train = c.train[:0]
	for at, part := range parts {
		if at < from || at >= to {
			parts[at] = Outside
		} else if part == Train {
			c.train = append(c.train, uint32(at))
		}
	}
}

// hold moves size of the training interactions to part.
func (c *cutter) hold(parts []Part, part Part, size Size) {
	if c.sizes[part] == nil {
		c.sizes[part] = map[int]int{}
	}
	held, known := c.sizes[part][len(c.train)]
	if !known {
		held = size.Of(len(c.train))
		c.sizes[part][len(c.train)] = held
	}
	for range held {
		last := len(c.train) - 1
		taken := last
		if c.random != nil {
			taken = c.random.Below(last + 1)
		}
		parts[c.train[taken]] = part
		c.train[taken] = c.train[last]
		c.train = c.train[:last]
	}
}

// Known appends, in time order, the items that a user had chosen by their last
// training item: those that the window skips too, but none that is held out.
func (f *Fold) Known(known []uint32, user uint32, held Part) []uint32 {
	items, parts := f.Row(user)
	for len(parts) > 0 && parts[len(parts)-1] >= held {
		parts = parts[:len(parts)-1]
	}
	for at, part := range parts {
		if part < held || part == Outside {
			known = append(known, items[at])
		}
	}
	return known
}
