// Package synthetic makes seeded data sets that are shaped like real ones.
//
// Users' degrees are log-normal and items' popularity follows a Zipf-Mandelbrot
// law, with constants that put the heaviest user and the top item near those of
// MovieLens 25M. Every item belongs to one taste and every user leans to two,
// so that a recommender has something to learn.
package synthetic

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/sparse"
)

// The largest shape.
const (
	MaxNodes        = 100_000_000 // users, and items
	MaxInteractions = 2_000_000_000
)

const (
	spread     = 1.3 // the standard deviation of a degree's logarithm
	loyalty    = 0.7 // the share of a user's draws that stay within their tastes
	headLength = 400 // about how many items share the top of the popularity curve
	// patience is how often a draw may hit an item that the user has before it
	// turns uniform. Without that, the heaviest users would never finish.
	patience = 4

	firstTime = 1_262_304_000 // 2010-01-01
	day       = 24 * 60 * 60
)

// Shape is the size and seed of a data set.
type Shape struct{ Users, Items, Interactions, Seed int }

// World is a data set whose rows are drawn on demand. It has exactly the users
// and interactions of its shape and no repeated pair. A rare item may stay unrated.
type World struct {
	Shape
	start  []uint32 // user u has the interactions from start[u] up to start[u+1]
	byRank []uint32 // the items, most popular first
	taste  []uint8  // each item's
	tastes int
}

// New plans a data set, or refuses a shape that cannot be drawn.
func New(shape Shape) (*World, error) {
	switch {
	case shape.Users < 1 || shape.Users > MaxNodes:
		return nil, fault.Inputf("users must be from 1 to %d, not %d", MaxNodes, shape.Users)
	case shape.Items < 2 || shape.Items > MaxNodes:
		return nil, fault.Inputf("items must be from 2 to %d, not %d", MaxNodes, shape.Items)
	}
	if most := min(MaxInteractions, shape.Users*(shape.Items/2)); shape.Interactions < shape.Users || shape.Interactions > most {
		return nil, fault.Inputf("interactions must be from %d to %d, not %d: each user has at least one item, and at most half of them",
			shape.Users, most, shape.Interactions)
	}
	w := &World{Shape: shape, tastes: max(1, min(len(genres), shape.Items/25))}
	w.drawDegrees()
	w.drawItems()
	return w, nil
}

// drawDegrees gives each user an eighth of the mean degree, and deals out the
// rest by log-normal weights.
func (w *World) drawDegrees() {
	random := rng.New("synthetic degrees", w.Seed)
	weights, weightLeft := make([]float64, w.Users), 0.0
	for u := range weights {
		// Four uniform numbers add up to nearly a normal one, of variance 1/3.
		sum := random.Float64() + random.Float64() + random.Float64() + random.Float64()
		weights[u] = portable.Exp(float64(spread * math.Sqrt(3) * (sum - 2)))
		weightLeft += weights[u]
	}
	least, most := max(1, w.Interactions/w.Users/8), w.Items/2
	w.start = make([]uint32, w.Users+1)
	for u, weight := range weights {
		left, later := w.Interactions-int(w.start[u]), w.Users-u-1
		spare := left - least*(later+1)
		degree := least + int(math.Round(float64(spare)*min(1, weight/weightLeft)))
		w.start[u+1] = w.start[u] + uint32(max(min(degree, most), left-most*later))
		weightLeft -= weight
	}
}

func (w *World) drawItems() {
	random := rng.New("synthetic items", w.Seed)
	w.byRank, w.taste = make([]uint32, w.Items), make([]uint8, w.Items)
	for item := range w.byRank {
		at := random.Below(item + 1)
		w.byRank[item], w.byRank[at] = w.byRank[at], uint32(item)
	}
	for rank, item := range w.byRank {
		w.taste[item] = uint8(rank % w.tastes)
	}
}

// Rows returns each user's items, ascending.
func (w *World) Rows() sparse.CSR {
	rows := sparse.CSR{Start: slices.Clone(w.start), Edge: make([]uint32, 0, w.Interactions)}
	drawer := w.newDrawer()
	for user := range w.Users {
		drawer.draw(user, func(e event) { rows.Edge = append(rows.Edge, e.item) })
		slices.Sort(rows.Row(uint32(user)))
	}
	return rows
}

// event is one interaction.
type event struct {
	user, item uint32
	stars      int
	time       int64 // Unix seconds
	// An event log has these in place of stars.
	kind     string
	quantity int
	file     int // among the layout's paths
}

// drawer draws users' histories. It belongs to one thread.
type drawer struct {
	*World
	random rng.Stream
	holder []uint32 // 1 + the last user who drew each rank
}

func (w *World) newDrawer() *drawer {
	return &drawer{w, rng.New("synthetic users", w.Seed), make([]uint32, w.Items)}
}

// draw emits a user's interactions in order of time. A drawer draws each user at most once.
func (d *drawer) draw(user int, emit func(event)) {
	random := d.random.For(uint64(user))
	first, second := random.Below(d.tastes), random.Below(d.tastes)
	likes := [...]int{first, first, second}
	degree := int(d.start[user+1] - d.start[user])
	time, longestGap := firstTime+random.Below(3000*day), max(1, 1500*day/degree)
	for range degree {
		rank := d.pick(&random, likes, uint32(user+1))
		stars := 1 + random.Below(4)
		if taste := rank % d.tastes; taste == first || taste == second {
			stars = 3 + random.Below(3)
		}
		time += 1 + random.Below(longestGap)
		emit(event{user: uint32(user), item: d.byRank[rank], stars: stars, time: int64(time)})
	}
}

// pick returns the rank of an item that holder does not have yet. Rank r weighs
// 1/(r+head)², a law whose distribution function inverts in closed form.
func (d *drawer) pick(random *rng.Stream, likes [3]int, holder uint32) int {
	head := float64(min(headLength, d.Items/10+1))
	top, bottom := 1/head, 1/(head+float64(d.Items))
	for try := 0; ; try++ {
		var rank int
		if try < patience {
			rank = int(1/(top-float64(random.Float64()*(top-bottom))) - head)
		} else {
			rank = random.Below(d.Items)
		}
		if random.Float64() < loyalty {
			rank += likes[random.Below(len(likes))] - rank%d.tastes
		}
		if rank < d.Items && d.holder[rank] != holder {
			d.holder[rank] = holder
			return rank
		}
	}
}
