// Package modeltest runs models on small graphs, for their tests.
package modeltest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
)

// Graph returns the graph whose users chose the items of rows in that order.
func Graph(rows [][]uint32) *graph.Graph {
	recent, sorted := sparse.NewCSR(rows), sparse.NewCSR(rows)
	keys := make([]uint64, len(rows))
	for user := range rows {
		keys[user] = uint64(user)
		slices.Sort(sorted.Row(uint32(user)))
	}
	g := graph.New(sorted, int(slices.Max(sorted.Edge))+1, keys)
	g.Recent = recent.Edge
	g.AddAge()
	return g
}

// Random returns a graph in which the lower items are the more popular, and
// each user has from 1 to about most of them.
func Random(seed uint64, users, items, most int) *graph.Graph {
	random, rows := rand.New(rand.NewPCG(seed, 0)), make([][]uint32, users)
	choose := func(user, item int) {
		if !slices.Contains(rows[user], uint32(item)) {
			rows[user] = append(rows[user], uint32(item))
		}
	}
	for user := range rows {
		for range 1 + random.IntN(most) {
			choose(user, random.IntN(1+random.IntN(items)))
		}
	}
	for item := range items {
		choose(random.IntN(users), item)
	}
	return Graph(rows)
}

// Draw returns a small graph, sparse or dense.
func Draw(t *rapid.T) *graph.Graph {
	return Random(rapid.Uint64().Draw(t, "graph"), rapid.IntRange(1, 70).Draw(t, "users"),
		rapid.IntRange(1, 110).Draw(t, "items"), rapid.SampledFrom([]int{1, 2, 6, 60}).Draw(t, "most"))
}

// Groups returns a segmentation in which every n-th user seeks, and tendency
// rises with the user's number.
func Groups(g *graph.Graph, n int) *segment.Assignment {
	users := g.Users.Len()
	a := &segment.Assignment{Seeks: make([]uint8, users), Percentile: make([]float64, users)}
	for user := range users {
		if user%n == 0 {
			a.Seeks[user] = 1
		}
		a.Percentile[user] = float64(user) / float64(users)
	}
	return a
}

// Cell returns a model with its defaults, seed 1, and settings such as "beta=0.5".
func Cell(def *model.Definition, groups *segment.Assignment, settings ...string) model.Cell {
	given := param.Values{"seed": "1"}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		given[name] = value
	}
	values := param.Values{}
	for _, p := range def.Params {
		if p.Applies != nil && !p.Applies(values) {
			continue
		}
		if values[p.Name] = p.Default; given[p.Name] != "" {
			values[p.Name] = given[p.Name]
		}
	}
	return model.Cell{Definition: def, Values: values, Segmented: groups != nil, Groups: groups}
}

// Open fits and opens a pass. It panics if a fit fails.
func Open(g *graph.Graph, threads int, cells ...model.Cell) model.Scorer {
	pass := model.Pass{Graph: g, Cells: cells, Fitted: map[string]array.Set{}}
	for _, cell := range cells {
		for _, fit := range cell.AllFits() {
			if fit.Pays != nil && !fit.Pays(g) {
				continue
			}
			arrays, err := fit.Compute(context.Background(), g, threads)
			if err != nil {
				panic(err)
			}
			pass.Fitted[fit.Key] = arrays
		}
	}
	return cells[0].Open(pass)()
}

// Table has a score, or −Inf, for each user and item.
type Table [][]float64

// NewTable returns a table in which nothing has a score.
func NewTable(g *graph.Graph) Table {
	table := make(Table, g.Users.Len())
	for user := range table {
		table[user] = slices.Repeat([]float64{math.Inf(-1)}, g.Items.Len())
	}
	return table
}

// Add adds to a score, from 0 if there was none.
func (t Table) Add(user, item uint32, x float64) {
	if math.IsInf(t[user][item], -1) {
		t[user][item] = 0
	}
	t[user][item] += x
}

// Scores returns each cell's table, from scoring block users at a time.
func Scores(g *graph.Graph, scorer model.Scorer, cells, block int) []Table {
	sink := &tables{}
	for range cells {
		sink.byCell = append(sink.byCell, NewTable(g))
	}
	for sink.users = range slices.Chunk(Everyone(g), block) {
		scorer.Score(g.Histories(nil, sink.users...), sink)
	}
	return sink.byCell
}

// Score returns the table of a cell that is alone in its pass.
func Score(g *graph.Graph, cell model.Cell) Table {
	return Scores(g, Open(g, 2, cell), 1, model.Block)[0]
}

// Everyone returns a graph's users.
func Everyone(g *graph.Graph) []uint32 {
	users := make([]uint32, g.Users.Len())
	for user := range users {
		users[user] = uint32(user)
	}
	return users
}

// Near fails the test unless the tables score the same items, and each score
// is within relative of the one wanted or within absolute of it.
func Near(t rapid.TB, got, want Table, relative, absolute float64) {
	t.Helper()
	for user := range want {
		for item, w := range want[user] {
			g := got[user][item]
			if g != w && (math.IsInf(w, -1) || !(math.Abs(g-w) <= max(relative*math.Abs(w), absolute))) {
				t.Fatalf("user %d, item %d: got %g, want %g", user, item, g, w)
			}
		}
	}
}

type tables struct {
	byCell       []Table
	users, reach []uint32
	user         uint32
}

func (s *tables) User(at int, reach []uint32) { s.user, s.reach = s.users[at], reach }

func (s *tables) Scores(cell int, scores []float32) {
	for n, score := range scores {
		item := uint32(n)
		if s.reach != nil {
			item = s.reach[n]
		}
		if score != model.None {
			s.byCell[cell].Add(s.user, item, float64(score)) // so that a score given twice shows
		}
		scores[n] = -1 // as a sink may
	}
}

func (s *tables) Common(cell int, scores []float32) { s.Scores(cell, slices.Clone(scores)) }
