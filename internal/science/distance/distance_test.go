package distance

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/graph"
)

// world is a data set in dense form, a row for each item, and as Data.
type world struct {
	ratings, genres, genome [][]float64 // 0 stands for none
	Data
}

// newWorld has items from those of every user to those of one, so that some
// have sets of users and some only lists.
func newWorld(seed uint64, users, items int) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	table := func(columns int, share func(item int) float64, value func(item int) float64) [][]float64 {
		rows := make([][]float64, items)
		for item := range rows {
			rows[item] = make([]float64, columns)
			for column := range columns {
				if random.Float64() < share(item) {
					rows[item][column] = float64(float32(value(item)))
				}
			}
		}
		return rows
	}
	w := &world{
		ratings: table(users, func(item int) float64 { return math.Pow(0.8, float64(item*7%items)) }, func(item int) float64 {
			if item%5 == 1 {
				return 3.7 // no variance, in a value whose sums round
			}
			return float64(1+random.IntN(10)) / 2
		}),
		genres: table(6, func(int) float64 { return 0.25 }, func(int) float64 { return 1 }),
		genome: table(40, func(item int) float64 { return float64(item%4) / 3 }, func(int) float64 { return random.Float64() }),
	}
	for item, row := range w.ratings {
		row[item%users] = float64(float32(3.7))
	}
	byItem, rating := thinned(w.ratings)
	byUser, _ := byItem.Transpose(users, nil)
	w.Graph = &graph.Graph{Users: byUser, Items: byItem, Rating: rating}

	// The catalogue numbers the items backwards.
	features := func(rows [][]float64) (f catalog.Features) {
		rows = slices.Clone(rows)
		slices.Reverse(rows)
		f.Tags = array.NewStrings(make([]string, len(rows[0])))
		f.Rows, f.Value = thinned(rows)
		return f
	}
	w.Catalog = &catalog.Catalog{Genres: features(w.genres), Genome: features(w.genome)}
	for item := range items {
		w.ItemRef = append(w.ItemRef, uint32(items-1-item))
	}
	return w
}

func thinned(dense [][]float64) (sparse.CSR, []float32) {
	rows, values := make([][]uint32, len(dense)), []float32{}
	for r, row := range dense {
		for column, value := range row {
			if value != 0 {
				rows[r], values = append(rows[r], uint32(column)), append(values, float32(value))
			}
		}
	}
	return sparse.NewCSR(rows), values
}

// plain is each distance by its definition.
func (w *world) plain(name string, a, b uint32) float64 {
	cosine := func(x, y []float64) float64 {
		if dot := floats.Dot(x, y); dot != 0 {
			return 1 - dot/floats.Norm(x, 2)/floats.Norm(y, 2)
		}
		return 1
	}
	var x, y []float64
	var popA, popB float64
	for user, rating := range w.ratings[a] {
		other := w.ratings[b][user]
		popA, popB = popA+min(1, 2*rating), popB+min(1, 2*other)
		if rating != 0 && other != 0 {
			x, y = append(x, rating), append(y, other)
		}
	}
	switch name {
	case "cosine":
		return 1 - float64(len(x))/math.Sqrt(popA*popB)
	case "genres":
		return cosine(w.genres[a], w.genres[b])
	case "genome":
		return cosine(w.genome[a], w.genome[b])
	}
	if len(x) < 5 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return 0.5
	}
	return (1 - stat.Correlation(x, y, nil)) / 2
}

// allPairs measures from each item to every other.
func allPairs(m Measurer, items int) [][]D {
	rows := make([][]D, items)
	for item := range uint32(items) {
		var others []uint32
		for other := range uint32(items) {
			if other != item {
				others = append(others, other)
			}
		}
		out := make([]D, len(others))
		m.From(item, others, out)
		rows[item] = slices.Insert(out, int(item), 0)
	}
	return rows
}

func TestDistancesFollowTheirDefinitions(t *testing.T) {
	const items = 40
	for seed, users := range []int{1, 7, 64, 700} {
		w := newWorld(uint64(seed), users, items)
		for _, def := range All {
			got := allPairs(def.openCaching(w.Data, 0).Measurer(), items)
			for a := range uint32(items) {
				for b := range a {
					if want := w.plain(def.Name, a, b); math.Abs(Sum(got[a][b]).Float()-want) > 1e-9 {
						t.Fatalf("%s, %d users, items %d and %d: got %v, want %v", def.Name, users, a, b, Sum(got[a][b]).Float(), want)
					}
					if got[a][b] != got[b][a] {
						t.Fatalf("%s, %d users: items %d and %d differ by direction", def.Name, users, a, b)
					}
				}
			}
		}
	}
}

func TestRememberedDistancesHaveTheSameBits(t *testing.T) {
	const items = 40
	w := newWorld(1, 700, items)
	for _, def := range All {
		want := allPairs(def.openCaching(w.Data, 0).Measurer(), items)
		for _, cached := range []int{1, 15, items} {
			space := def.openCaching(w.Data, cached)
			var threads sync.WaitGroup
			for range 3 {
				threads.Go(func() {
					if got := allPairs(space.Measurer(), items); !slices.EqualFunc(got, want, slices.Equal) {
						t.Errorf("%s differs with %d items remembered", def.Name, cached)
					}
				})
			}
			threads.Wait()
		}
	}
}

func TestAWarmMeasurerAllocatesNothing(t *testing.T) {
	w := newWorld(1, 700, 40)
	others, out := []uint32{2, 3, 5, 17, 23, 39}, make([]D, 6)
	for _, def := range All {
		m := def.openCaching(w.Data, 10).Measurer()
		if n := testing.AllocsPerRun(5, func() { m.From(0, others, out); m.From(11, others, out) }); n != 0 {
			t.Errorf("%s allocates %v times", def.Name, n)
		}
	}
}

func TestMemoryIsBoundedForManyItems(t *testing.T) {
	// Every item has enough users to want a set, and all their sets would take 77 MB.
	const users, items, popularity = 10_000, 60_000, 160
	g := &graph.Graph{Users: sparse.CSR{Start: make([]uint32, users+1)}}
	g.Items.Start = []uint32{0}
	for item := range uint32(items) {
		for n := range uint32(popularity) {
			g.Items.Edge = append(g.Items.Edge, item%(users-popularity)+n)
		}
		g.Items.Start = append(g.Items.Start, uint32(len(g.Items.Edge)))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	out := make([]D, 1)
	cosine.Open(Data{Graph: g}).Measurer().From(items-1, []uint32{items - 41}, out)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 84<<20 {
		t.Errorf("took %d MiB", used>>20)
	}
	if out[0] != One/4 {
		t.Errorf("items that share 120 of 160 users are %v apart", Sum(out[0]).Float())
	}
}
