package bpr

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/modeltest"
	"github.com/meander/meander/test/testenv"
)

func TestAnUpdateFollowsTheGradient(t *testing.T) {
	const rate, reg, count = 0.25, 0.3, 11
	f := newFactors(modeltest.Cell(MF, nil, "factors=11", "rate=0.25", "reg=0.3").Values, modeltest.Random(1, 3, 4, 2))
	f.Bias[1], f.Bias[2] = -0.5, 0.4
	flat := func() (x []float64) {
		for _, value := range slices.Concat(f.users.Row(0)[:count], f.items.Row(1)[:count], f.items.Row(2)[:count], f.Bias[1:3]) {
			x = append(x, float64(value))
		}
		return x
	}
	objective := func(x []float64) float64 {
		margin, penalty := x[3*count]-x[3*count+1], 0.0
		for n := range count {
			p, i, j := x[n], x[count+n], x[2*count+n]
			margin, penalty = margin+p*(i-j), penalty+reg/2*(p*p+i*i+j*j/10)
		}
		return -math.Log1p(math.Exp(-margin)) - penalty
	}

	before := flat()
	f.Descend([]vec.Triple{{User: 0, Liked: 1, Other: 2}})
	for n, after := range flat() {
		up, down := slices.Clone(before), slices.Clone(before)
		up[n], down[n] = up[n]+1e-5, down[n]-1e-5
		if got, want := (after-before[n])/rate, (objective(up)-objective(down))/2e-5; math.Abs(got-want) > 1e-5 {
			t.Errorf("parameter %d moved along %g, and the gradient is %g", n, got, want)
		}
	}
}

func TestAbsentCountsThroughTheMissingItems(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		row := rapid.SliceOfDistinct(rapid.Uint32Range(0, 40), rapid.ID).Draw(t, "row")
		slices.Sort(row)
		n := 0
		for item := range uint32(45) {
			if len(row) > 0 && contains(row, item) != slices.Contains(row, item) {
				t.Fatalf("contains is wrong about %d", item)
			}
			if slices.Contains(row, item) {
				continue
			}
			if got := absent(row, n); got != item {
				t.Fatalf("absent number %d is %d, not %d", n, item, got)
			}
			n++
		}
	})
}

func TestDrawsAreUniform(t *testing.T) {
	// The last user has every item, and is never drawn.
	counts := map[[3]uint32]float64{}
	for _, drawn := range newDrawer(modeltest.Graph([][]uint32{{1}, {0, 3}, {0, 1, 2, 3}}), 1).draw(nil, 120_000) {
		counts[[3]uint32{drawn.User, drawn.Liked, drawn.Other}]++
	}
	want := map[[3]uint32]float64{
		{0, 1, 0}: 20_000, {0, 1, 2}: 20_000, {0, 1, 3}: 20_000,
		{1, 0, 1}: 15_000, {1, 0, 2}: 15_000, {1, 3, 1}: 15_000, {1, 3, 2}: 15_000,
	}
	if !maps.EqualFunc(counts, want, func(got, want float64) bool { return math.Abs(got-want) < 4*math.Sqrt(want) }) {
		t.Errorf("got %v", counts)
	}
}

func TestItLearnsTwoTastes(t *testing.T) {
	// Even users have even items and odd users odd ones, but each lacks one.
	const items = 70
	rows := make([][]uint32, 200)
	for user := range rows {
		for item := user % 2; item < items; item += 2 {
			if item != user%items {
				rows[user] = append(rows[user], uint32(item))
			}
		}
	}
	for user, scores := range modeltest.Score(modeltest.Graph(rows), modeltest.Cell(MF, nil)) {
		for other := 1 - user%2; other < items; other += 2 {
			if scores[other] >= scores[user%items] {
				t.Fatalf("user %d prefers item %d, of the other taste", user, other)
			}
		}
	}
}

func TestItEndsWhenEveryoneHasEverything(t *testing.T) {
	scores := modeltest.Score(modeltest.Graph([][]uint32{{0, 1}, {0, 1}}), modeltest.Cell(MF, nil))
	if math.IsInf(scores[0][0], 0) || math.IsNaN(scores[0][0]) {
		t.Errorf("got the score %g", scores[0][0])
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	cell := modeltest.Cell(MF, nil, "rate=1", "reg=0", "epochs=300")
	if _, err := fit(t.Context(), cell.Values, model.Fit{}.Whole(modeltest.Random(1, 200, 30, 20), 1)); !errors.Is(err, fault.ErrInput) {
		t.Errorf("got %v", err)
	}
}
