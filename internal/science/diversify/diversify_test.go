package diversify

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/test/testenv"
)

const userKey = 77

// table is a Measurer over given distances, which counts how often each pair is asked for.
type table struct {
	dist  [][]distance.D
	asked map[[2]uint32]int // nil counts nothing
}

func (t *table) From(item uint32, others []uint32, out []distance.D) {
	for n, other := range others {
		if other == item {
			panic("asked for an item's distance to itself")
		}
		out[n] = t.dist[item][other]
		if t.asked != nil {
			t.asked[[2]uint32{min(item, other), max(item, other)}]++
		}
	}
}

// sample is a user's candidates, whose items are numbered by rank.
type sample struct {
	table
	items  []uint32
	scores []float32
}

// newSample draws scores with ties, and distances of one of several kinds.
func newSample(n, kind, seed int) *sample {
	random := rng.New("sample", seed)
	s := &sample{asked: map[[2]uint32]int{}}
	places, score := make([]float64, n), float32(3)
	for x := range n {
		places[x] = float64(random.Below(2*n)) / float64(2*n)
		score -= float32(random.Below(3)*(seed%4)) / 8
		s.items, s.scores = append(s.items, uint32(x)), append(s.scores, score)
		s.dist = append(s.dist, make([]distance.D, n))
		for y := range x {
			s.dist[x][y] = [...]distance.D{
				distance.Of(math.Abs(places[x] - places[y])),      // a line, with twins
				distance.Of(random.Float64()),                     // no triangle inequality
				distance.One >> random.Below(4),                   // ties, on the edges of levels
				distance.One >> random.Below(32),                  // every level, and twins of twins
				distance.Of(1 - float64(random.Below(8)/7)/16),    // a sparse graph
				distance.Of(0.3 + float64(0.45*random.Float64())), // a dense graph
			}[kind]
			s.dist[y][x] = s.dist[x][y]
		}
	}
	return s
}

// forSamples checks a property on samples of every kind, of up to most candidates.
func forSamples(t *testing.T, most int, property func(*rapid.T, *sample)) {
	for kind, name := range []string{"twins", "no triangles", "ties", "every level", "sparse", "dense"} {
		t.Run(name, func(t *testing.T) {
			testenv.Property(t, func(t *rapid.T) {
				property(t, newSample(most-rapid.IntRange(0, most-1).Draw(t, "fewer"), kind, rapid.IntRange(0, 1e6).Draw(t, "seed")))
			})
		})
	}
}

func (s *sample) pool() *Pool {
	p := NewPool(&s.table)
	p.Reset(userKey, s.items, s.scores)
	return p
}

// plain returns the given items for the plain methods.
func (s *sample) plain(items []uint32) (p plain) {
	for _, x := range items {
		var row []float64
		for _, y := range items {
			row = append(row, distance.Sum(s.dist[x][y]).Float())
		}
		p.dist, p.scores = append(p.dist, row), append(p.scores, float64(s.scores[x]))
	}
	return p
}

// setting gives a method that many candidates, and share for its lambda or slack.
func setting(method *Method, n int, share string) param.Setting {
	values := param.Values{}
	for _, spec := range method.Params {
		values[spec.Name] = map[param.Kind]string{param.Int: strconv.Itoa(n), param.Float: share, param.Seed: "5"}[spec.Kind]
	}
	return param.Setting{Name: method.Name, Values: values}
}

func diversifier(method *Method, n int, share string) *Diversifier {
	d, err := New(setting(method, n, share))
	if err != nil {
		panic(err)
	}
	return d
}

func drawDiversifier(t *rapid.T) *Diversifier {
	method, most := Methods[(1+rapid.IntRange(0, 999).Draw(t, "method"))%len(Methods)], 45
	if method == optd {
		most = 11
	}
	share := rapid.SampledFrom([]string{"0", "0.3", "0.5", "1"}).Draw(t, "share")
	return diversifier(method, most-rapid.IntRange(0, most-1).Draw(t, "fewer"), share)
}

func TestListsFollowTheirDefinitionsWhateverThePoolHasServed(t *testing.T) {
	pool := NewPool(nil)
	forSamples(t, 40, func(t *rapid.T, s *sample) {
		pool.measurer = &s.table
		pool.Reset(userKey, s.items, s.scores)
		for range 4 {
			d, k := drawDiversifier(t), rapid.IntRange(1, 12).Draw(t, "k")
			c := pool.Choose(d, k)
			p := s.plain(s.items[:c.Candidates()])
			want := p.choose(d, userKey, k)
			if !slices.Equal(c.Ranks, want) {
				t.Fatalf("%s chose %v, want %v", d.Name, c.Ranks, want)
			}
			var kept, top, weight float64
			for at, x := range want {
				kept, top = kept+p.scaled(x), top+p.scaled(at)
			}
			for x := range p.scores {
				weight += p.dist[x][p.rep(x, want)]
			}
			if c.ScoreKept() != kept/top || c.Weight() != weight {
				t.Fatalf("%s keeps %v and weighs %v, want %v and %v", d.Name, c.ScoreKept(), c.Weight(), kept/top, weight)
			}
		}
		s.checkMeasuredOnce(t)
	})
}

func (s *sample) checkMeasuredOnce(t *rapid.T) {
	for pair, times := range s.asked {
		if times > 1 {
			t.Fatalf("measured %v %d times", pair, times)
		}
	}
}

func TestOptdEqualsBruteForce(t *testing.T) {
	forSamples(t, 15, func(t *rapid.T, s *sample) {
		k := rapid.IntRange(1, 14).Draw(t, "k")
		d := diversifier(optd, 100, "")
		if got, want := s.pool().Choose(d, k).Ranks, s.plain(s.items).choose(d, userKey, k); !slices.Equal(got, want) {
			t.Fatalf("chose %v, want %v", got, want)
		}
	})
}

func TestPriorityTreeInvariants(t *testing.T) {
	forSamples(t, 60, func(t *rapid.T, s *sample) {
		pool, n, dist := s.pool(), len(s.items), s.plain(s.items).dist
		tree := pool.priorityTree(n)
		tree.adopt(pool, n)

		var above []int
		for k := 1; k <= n; k++ {
			present, own := tree.cut(n, k, nil, nil)
			if present = append(present, own...); len(without(above, present)) > 0 || len(present) < k {
				t.Fatalf("nesting: %v lies below %v", present, above)
			}
			above = present
		}
		for x := 1; x < n; x++ {
			level, parent := tree.level[x], tree.parent[x]
			cappedTwin := false // of an item at the deepest level, which cannot be a parent
			for y := range x {
				both := max(level, tree.level[y])
				if both < deepest && dist[x][y] < math.Ldexp(1, -both) {
					t.Fatalf("separation: %d and %d are %v apart at level %d", x, y, dist[x][y], both)
				}
				cappedTwin = cappedTwin || tree.level[y] == deepest && dist[x][y] == 0
			}
			if tree.level[parent] >= level || !cappedTwin && dist[x][parent] > math.Ldexp(1, 1-level) {
				t.Fatalf("covering: %d at level %d is %v from its parent at %d", x, level, dist[x][parent], tree.level[parent])
			}
			if parent >= x || s.scores[parent] < s.scores[x] {
				t.Fatalf("priority: %d has the parent %d", x, parent)
			}
		}
	})
}

func TestClustersPartitionTheCandidates(t *testing.T) {
	forSamples(t, 40, func(t *rapid.T, s *sample) {
		c := s.pool().Choose(drawDiversifier(t), rapid.IntRange(1, 8).Draw(t, "k"))
		p, clusters := s.plain(s.items[:c.Candidates()]), c.Clusters()
		if all := slices.Sorted(slices.Values(slices.Concat(clusters...))); !slices.Equal(all, p.all()) {
			t.Fatalf("the clusters are %v", clusters)
		}
		for at, cluster := range clusters {
			for _, x := range cluster {
				if want := p.rep(x, c.Ranks); c.Ranks[at] != want {
					t.Fatalf("%d represents %d, want %d", c.Ranks[at], x, want)
				}
			}
		}
	})
}

func TestZoomEqualsARebuild(t *testing.T) {
	forSamples(t, 45, func(t *rapid.T, s *sample) {
		d, k := drawDiversifier(t), rapid.IntRange(1, 4).Draw(t, "k")
		c := s.pool().Choose(d, k)
		for range 4 {
			at := rapid.IntRange(0, len(c.Ranks)-1).Draw(t, "at")
			var members, want []uint32
			for _, x := range c.Clusters()[at] {
				members = append(members, c.pool.Items[x])
			}
			for _, x := range s.plain(members).choose(d, userKey, k) {
				want = append(want, members[x])
			}
			if c = c.Zoom(at); !slices.Equal(c.Items, want) {
				t.Fatalf("%s zoomed to %v, want %v", d.Name, c.Items, want)
			}
		}
		s.checkMeasuredOnce(t)
	})
}

func TestAUserWithoutCandidatesGetsAnEmptyList(t *testing.T) {
	for _, method := range Methods {
		if c := newSample(0, 0, 0).pool().Choose(diversifier(method, 100, "0.5"), 5); len(c.Items)+len(c.Clusters()) > 0 {
			t.Errorf("%s chose %v", method.Name, c.Items)
		}
	}
}

func TestAWarmPoolAllocatesNothing(t *testing.T) {
	s := newSample(30, 1, 1)
	s.asked = nil
	for _, method := range Methods {
		pool, d := s.pool(), diversifier(method, 30, "0.5")
		allocations := testing.AllocsPerRun(3, func() {
			pool.Reset(userKey, s.items, s.scores)
			pool.Choose(d, 5).Weight()
		})
		if allocations != 0 {
			t.Errorf("%s allocates %v times", method.Name, allocations)
		}
	}
}

func TestCheckRefusesSearchesThatCannotFinish(t *testing.T) {
	for _, fine := range [][2]int{{100, 5}, {MaxCandidates, 2}, {25, 20}, {100, 100}, {10, 20}} {
		if err := Check(setting(optd, fine[0], ""), fine[1]); err != nil {
			t.Errorf("%v: %v", fine, err)
		}
	}
	for _, wrong := range [][2]int{{1000, 5}, {100, 20}, {MaxCandidates, 1000}} {
		err := Check(setting(optd, wrong[0], ""), wrong[1])
		_, remedy, _ := strings.Cut(fmt.Sprint(err), "set candidates to ")
		var most int
		if _, scanErr := fmt.Sscan(remedy, &most); scanErr != nil {
			t.Fatalf("%v: %v", wrong, err)
		}
		if Check(setting(optd, most, ""), wrong[1]) != nil || Check(setting(optd, most+1, ""), wrong[1]) == nil {
			t.Errorf("%v: %d is not the most that passes", wrong, most)
		}
	}
}
