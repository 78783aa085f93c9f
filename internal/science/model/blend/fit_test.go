package blend_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/science/model/blend"
)

// planted draws one hit for each user from the softmax of random terms under these weights.
func planted(weights []float64) (examples []blend.Example) {
	const users, items = 1500, 12
	random := rand.New(rand.NewPCG(1, 2))
	for range users {
		e, scores := blend.Example{Terms: dense.New[float32](len(weights), items)}, make([]float64, items)
		for item := range items {
			scores[item] = -math.Log(random.ExpFloat64()) // Gumbel noise
			for term, weight := range weights {
				x := random.NormFloat64()
				e.Terms.Set(term, item, float32(x))
				scores[item] += weight * x
			}
		}
		e.Hits = []int{slices.Index(scores, slices.Max(scores))}
		examples = append(examples, e)
	}
	return examples
}

func TestFitFindsPlantedWeightsThatItCanAfford(t *testing.T) {
	want := []float64{0.5, 0, -1, 0, 1.5, 0.2}
	const tooDear = 5
	price := func(_ []int, term int) float64 {
		if term == tooDear {
			return math.Inf(1)
		}
		return 1
	}
	examples := planted(want)
	got, err := blend.Fit(t.Context(), examples, 1, 8, price, 1)
	if err != nil {
		t.Fatal(err)
	}
	want[tooDear] = 0
	for term := range want {
		if math.Abs(got[term]-want[term]) > 0.15 || got[tooDear] != 0 {
			t.Fatalf("got %.2f, want %v", got, want)
		}
	}
	if again, _ := blend.Fit(t.Context(), examples, 1, 8, price, 3); !slices.Equal(again, got) {
		t.Errorf("three threads give %v, and one %v", again, got)
	}
}
