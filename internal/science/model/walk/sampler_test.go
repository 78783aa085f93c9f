package walk

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

// arranged opens a sampler with regions of 2^shift users, and blocks of size parties.
func arranged(g *graph.Graph, cells []model.Cell, shift uint, size int) *sampler {
	s := modeltest.Open(g, 1, cells...).(*sampler)
	s.cut(g, shift)
	s.size = size
	return s
}

func TestWalksThroughManyRegionsDependOnNoOtherCellOrUser(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g, shift := withStrengths(modeltest.Draw(t)), rapid.UintRange(0, 5).Draw(t, "shift")
		cells := everyWeighting(g, append(drawSteps(t), "walks="+rapid.SampledFrom([]string{"1", "30", "2500"}).Draw(t, "walks"))...)
		n := rapid.IntRange(0, len(cells)-1).Draw(t, "cell")
		together := modeltest.Scores(g, arranged(g, cells, shift, rapid.IntRange(2, 70).Draw(t, "size")), len(cells), model.Block)
		modeltest.Near(t, together[n], modeltest.Scores(g, arranged(g, cells[n:n+1], shift, 1), 1, 1)[0], 0, 0)
	})
}

func TestNarrowEdgesGiveTheSameWalks(t *testing.T) {
	g, cell := modeltest.Random(1, 50, 400, 20), modeltest.Cell(TRW, nil)
	wide := modeltest.Score(g, cell)
	g.AddNarrow()
	modeltest.Near(t, modeltest.Score(g, cell), wide, 0, 0)
}

// spread returns the mean squared z-score of sampled scores, which is near 1
// for unbiased and independent walks. It is higher under bias, and lower if the
// walks are stratified.
func spread(got, mean, square modeltest.Table, walks float64) float64 {
	sum, n := 0.0, 0.0
	for u := range mean {
		for i, m := range mean[u] {
			// Leave out the items that too few walks reach for a normal law.
			if math.IsInf(m, -1) || walks*m*m/square[u][i] < 20 {
				continue
			}
			gap := max(got[u][i], 0) - m
			sum, n = sum+gap*gap*walks/(square[u][i]-m*m), n+1
		}
	}
	return sum / n
}

func TestWalksScatterAroundTheExactEngineAsIndependentOnesDo(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws 20 million walks")
	}
	for _, c := range []struct {
		g     *graph.Graph
		walks int
		steps string
		shift uint
	}{
		{modeltest.Random(1, 150, 60, 20), 15_000, "", 8},
		{modeltest.Random(2, 150, 60, 20), 15_000, "recency=2", 3},
		{withStrengths(modeltest.Random(5, 150, 60, 20)), 15_000, "strength=1.5 forward=3", 5},
		{modeltest.Random(6, 150, 60, 20), 15_000, "forward=0.7", 8},
		{modeltest.Random(3, 100, 60, 20), 2*round + 7, "forward=6 recency=4", 7},
		{modeltest.Random(4, 400, 5000, 2), 1_100, "", 1}, // little of the catalogue is reached
	} {
		cells := everyWeighting(c.g, append(strings.Fields(c.steps), fmt.Sprint("walks=", c.walks))...)
		exact := everyWeighting(c.g, append(strings.Fields(c.steps), "engine=exact")...)
		mean := modeltest.Scores(c.g, modeltest.Open(c.g, 1, exact...), len(exact), model.Block)
		for n, got := range modeltest.Scores(c.g, arranged(c.g, cells, c.shift, 40), len(cells), model.Block) {
			if s := spread(got, mean[n], moments(c.g, cells[n], 2), float64(c.walks)); !(0.9 < s && s < 1.1) {
				t.Errorf("%s: the mean squared z-score is %.3f", cells[n].Key(), s)
			}
		}
	}
}

// Walks that favour recent items stand in for a sampler that is biased.
func TestABiasedSamplerFailsThatTest(t *testing.T) {
	g := modeltest.Random(3, 100, 60, 20)
	fair, biased := modeltest.Cell(TRW, nil), modeltest.Cell(TRW, nil, "walks=131079", "recency=20")
	if s := spread(modeltest.Score(g, biased), moments(g, fair, 1), moments(g, fair, 2), 131_079); s < 1.1 {
		t.Errorf("the bias went unnoticed: the mean squared z-score is %.3f", s)
	}
}

func TestBothWaysOfCountingOverlapsGiveTheSameScores(t *testing.T) {
	g := modeltest.Random(1, 200, 30, 25)
	for _, shift := range []uint{3, 8} {
		cells := everyWeighting(g, "walks=500")
		inBlocks, singly := arranged(g, cells, shift, model.Block), arranged(g, cells, shift, 1)
		want := modeltest.Scores(g, singly, len(cells), 1)
		for n, got := range modeltest.Scores(g, inBlocks, len(cells), 100) {
			modeltest.Near(t, got, want[n], 0, 0)
		}
		if !inBlocks.overlaps.byRegion() || singly.overlaps.byRegion() {
			t.Error("one way went untested")
		}
	}
}

func TestFirstStepsAreThoseOfIndependentWalks(t *testing.T) {
	const draws, walks = 400, 3000
	for _, c := range []struct {
		items   int
		recency float64
	}{{2, 0}, {40, 0}, {300, 0}, {40, 9}, {300, 90}} {
		h := graph.History{Items: make([]uint32, c.items), Age: make([]uint32, c.items)}
		for n := range h.Age {
			h.Age[n] = uint32(n * 7 % c.items)
		}
		first, stream := newFirstStep(model.Weighting{Recency: c.recency}), rng.New("test", 1)
		var random vec.Random
		random.Seed(stream.For(0))
		chances := slices.Clone(first.chancesOf(h))
		chiSquared := func(counts []uint32, total float64) (sum float64) {
			for n, count := range counts {
				sum += math.Pow(float64(count)-total*chances[n], 2) / (total * chances[n])
			}
			return sum
		}
		each, all := 0.0, make([]uint32, c.items)
		for range draws {
			counts, total := first.draw(h, walks, &stream, &random), uint32(0)
			for n, count := range counts {
				all[n], total = all[n]+count, total+count
			}
			if each += chiSquared(counts, walks); total != walks {
				t.Fatalf("%+v: %d walks start", c, total)
			}
		}
		// The first shows a wrong spread, and the second a bias.
		for sum, freedom := range map[float64]int{each: draws * (c.items - 1), chiSquared(all, draws*walks): c.items - 1} {
			if z := (sum - float64(freedom)) / math.Sqrt(2*float64(freedom)); math.Abs(z) > 4 {
				t.Errorf("%+v: chi-squared is %.0f on %d degrees of freedom", c, sum, freedom)
			}
		}
	}
}

func TestABlocksOverlapsAreThoseOfEachPair(t *testing.T) {
	g := modeltest.Random(1, vec.SetCount, 900, 600)
	o := newOverlaps(g)
	for _, histories := range []int{vec.SetCount, 17, 3} {
		o.histories = nil
		for user := range uint32(histories) {
			o.histories = append(o.histories, g.Users.Row(user))
		}
		o.begin(histories == 3)
		met := []uint32{109, 103, 103}
		if o.byRegion() {
			o.enter(100, 110)
			o.meet(met)
			o.count(false)
		}
		for history := range histories {
			for n, got := range o.with(history, met) {
				union := slices.Sorted(slices.Values(slices.Concat(g.Users.Row(uint32(history)), g.Users.Row(met[n]))))
				if want := len(union) - len(slices.Compact(union)); got != float32(want) {
					t.Fatalf("users %d and %d share %d items, not %g", history, met[n], want, got)
				}
			}
		}
	}
}

func TestOverlapsOfVeryLongHistoriesAreCountedSingly(t *testing.T) {
	long := make([]uint32, 1<<16)
	for item := range long {
		long[item] = uint32(item)
	}
	o := newOverlaps(modeltest.Graph([][]uint32{long, long}))
	o.histories = slices.Repeat([][]uint32{long}, model.Block)
	o.choose(1 << 20)
	if got := o.with(5, []uint32{1}); got[0] != 1<<16 {
		t.Errorf("two users with the same 65,536 items share %g", got[0])
	}
}

func TestSortingByRegionIsStableHoweverUnevenTheRegions(t *testing.T) {
	const regions, shift = 40, 3
	random := rng.New("regions", 0)
	for _, crowded := range []int{0, 30, 100} { // the percentage of walks in one region
		keys, values, bounds := make([]uint32, 2000), make([]uint32, 2000), make([]uint32, regions+1)
		for n := range keys {
			keys[n], values[n] = uint32(random.Below(regions<<shift)), uint32(n)
			if random.Below(100) < crowded {
				keys[n] = 7 << shift
			}
		}
		want := slices.Clone(values)
		slices.SortStableFunc(want, func(a, b uint32) int { return int(keys[a]>>shift) - int(keys[b]>>shift) })
		sortLike(&sampler{layout: &layout{regions: regions, shift: shift}}, values, new([]uint32), keys, bounds)
		if !slices.Equal(values, want) || bounds[regions] != uint32(len(keys)) {
			t.Fatalf("with %d%% in one region, the order is %v", crowded, values)
		}
		for at, n := range values {
			if region := keys[n] >> shift; uint32(at) < bounds[region] || uint32(at) >= bounds[region+1] {
				t.Fatalf("place %d is outside its region %d of %v", at, region, bounds)
			}
		}
	}
}
