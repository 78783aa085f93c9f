package ssm

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model/factor"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

func unitVectors(vectors, length int, stream *rng.Stream) factor.Table {
	table := factor.Random(vectors, length, 1, stream.Normal)
	for row := range vectors {
		normalize(table.Row(row))
	}
	return table
}

// naiveStep returns the vectors after a step, from the gradient of each edge's term in turn.
func naiveStep(g *graph.Graph, p, q dense.Matrix[float64], users, negatives []uint32, temperature, rate float64) (_, _ []float64) {
	dp, dq := dense.New[float64](p.Rows, p.Cols), dense.New[float64](q.Rows, q.Cols)
	pull := func(user, item uint32, weight float64) {
		floats.AddScaled(dp.Row(int(user)), weight/temperature, q.Row(int(item)))
		floats.AddScaled(dq.Row(int(item)), weight/temperature, p.Row(int(user)))
	}
	for _, user := range users {
		var logits []float64
		for _, other := range negatives {
			logits = append(logits, floats.Dot(p.Row(int(user)), q.Row(int(other)))/temperature)
		}
		total := floats.LogSumExp(logits)
		for _, item := range g.Users.Row(user) {
			pull(user, item, 1)
			for n, other := range negatives {
				pull(user, other, -math.Exp(logits[n]-total))
			}
		}
	}
	moved := func(x, gradient dense.Matrix[float64], degree func(uint32) int) []float64 {
		for row := range x.Rows {
			v, d := x.Row(row), gradient.Row(row)
			floats.AddScaled(d, -floats.Dot(v, d), v)
			floats.AddScaled(v, rate*temperature/float64(degree(uint32(row))), d)
			floats.Scale(1/floats.Norm(v, 2), v)
		}
		return x.Data
	}
	return moved(p, dp, g.Users.Degree), moved(q, dq, g.Items.Degree)
}

func TestStepsFollowTheGradient(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g, stream := modeltest.Draw(t), rng.Stream(rapid.Uint64().Draw(t, "seed"))
		length, temperature := rapid.IntRange(2, 20).Draw(t, "factors"), rapid.SampledFrom([]float64{0.005, 0.12, 3}).Draw(t, "temperature")
		p, q := unitVectors(g.Users.Len(), length, &stream), unitVectors(g.Items.Len(), length, &stream)
		trainer := newTrainer(g, p, q, rapid.IntRange(1, q.Rows).Draw(t, "negatives"), temperature, 2)
		userDeck, itemDeck := newDeck(p.Rows, stream.For(0)), newDeck(q.Rows, stream.For(1))
		for range 2 { // the second shows what the first left behind
			users, negatives := userDeck.deal(1+stream.Below(min(p.Rows, 8))), itemDeck.deal(trainer.negatives)
			wantP, wantQ := naiveStep(g, dense.Convert[float64](p), dense.Convert[float64](q), users, negatives, temperature, 0.5)
			if err := trainer.step(t.Context(), users, negatives, 0.5); err != nil {
				t.Fatal(err)
			}
			if !floats.EqualApprox(dense.Convert[float64](p).Data, wantP, 1e-3) || !floats.EqualApprox(dense.Convert[float64](q).Data, wantQ, 1e-3) {
				t.Fatal("the vectors differ")
			}
		}
	})
}

func TestADeckDealsDistinctNumbersEvenly(t *testing.T) {
	d, counts := newDeck(50, 1), make([]int, 50)
	for range 1000 {
		hand := slices.Compact(slices.Sorted(slices.Values(d.deal(7))))
		for _, card := range hand {
			counts[card]++
		}
		if len(hand) != 7 {
			t.Fatalf("got %v", hand)
		}
	}
	if slices.Min(counts) < 135 || slices.Max(counts) > 145 { // independent draws would be 140 ± 11
		t.Errorf("got %v", counts)
	}
}

// Small graphs are often disconnected, and have a lower rank than factors.
func TestScoresAreCosinesOnAnyGraph(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		g := modeltest.Random(rapid.Uint64().Draw(t, "graph"), rapid.IntRange(1, 12).Draw(t, "users"), rapid.IntRange(1, 12).Draw(t, "items"), 2)
		cell := modeltest.Cell(SSM, nil, "epochs=2", fmt.Sprint("factors=", rapid.SampledFrom([]int{1, 3, 20}).Draw(t, "factors")))
		for _, row := range modeltest.Score(g, cell) {
			if slices.ContainsFunc(row, func(x float64) bool { return !(math.Abs(x) <= 1.0001) || x == 0 }) {
				t.Fatalf("got %v", row)
			}
		}
	})
}

func TestFittingRaisesTheLikelihood(t *testing.T) {
	g := modeltest.Random(1, 80, 60, 10)
	likelihood := func(settings ...string) (sum float64) {
		for user, row := range modeltest.Score(g, modeltest.Cell(SSM, nil, append(settings, "factors=8", "temperature=0.25")...)) {
			floats.Scale(4, row)
			for _, item := range g.Users.Row(uint32(user)) {
				sum += row[item] - floats.LogSumExp(row)
			}
		}
		return sum / float64(len(g.Users.Edge))
	}
	uniform, start, fitted := -math.Log(60), likelihood("epochs=1", "rate=1e-6"), likelihood()
	if !(uniform+0.5 < start && start+0.2 < fitted) {
		t.Errorf("a guess gives %g, the start %g and the fit %g", uniform, start, fitted)
	}
}

func TestBitsDoNotDependOnThreadsOrProcessor(t *testing.T) {
	g, cell := modeltest.Random(2, batch+30, 40, 6), modeltest.Cell(SSM, nil, "factors=12", "epochs=2", "negatives=25")
	var want array.Set
	vec.OnEachPath(func(path vec.Path) {
		got, err := cell.AllFits()[0].Compute(t.Context(), g, 1+int(path))
		if want == nil {
			want = got
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v differs: %v", path, err)
		}
	})
}
