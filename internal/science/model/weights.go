package model

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
)

// The parameters that weigh the items of a history. No fit depends on them
// unless its model says so.
var (
	Recency = param.Spec{
		Name: "recency", Kind: param.Float, Default: "0", Max: 1e6, Search: param.LogBetween(1, 100).OrZero(),
		Doc: "Makes a user's latest items count for more: an item's weight halves once the user has this many later items. 0 turns it off.",
	}
	Strength = param.Spec{
		Name: "strength", Kind: param.Float, Default: "0", Max: 4, Search: param.Between(0.1, 1).OrZero(),
		Doc: "Makes repeated or heavily weighted items count for more: 0 ignores the events' weights, and 1 takes them in full.",
	}
)

// maxHalvings floors the weight of an old item, so that all that lies beyond it
// is still reached, with sums that a float32 can hold.
const maxHalvings = 64

// maxScale bounds what a strength does to a weight, for the same reason.
const maxScale = 0x1p48

// Weighting is a setting's [Recency] and [Strength].
type Weighting struct{ Recency, Strength float64 }

// Weighting returns how the setting weighs a history.
func (s Spec) Weighting() Weighting {
	return Weighting{s.Values.Float(Recency.Name), s.Values.Float(Strength.Name)}
}

// Uniform reports whether every weight is 1.
func (w Weighting) Uniform() bool { return w == Weighting{} }

// WeightingNeeds is [Definition.Needs] for a model that takes [Recency] or [Strength].
func WeightingNeeds(s Spec) Needs {
	w := s.Weighting()
	return Needs{Times: w.Recency > 0, Strengths: w.Strength > 0}
}

// A Weigher applies a weighting. It belongs to one thread.
type Weigher struct {
	Weighting
	byAge   []float64
	weights []float32
}

// Of returns strength^Strength · 0.5^(age/Recency) for each of h.Items. The
// result is valid until the next call.
func (w *Weigher) Of(h graph.History) []float32 {
	w.weights = array.Resize(w.weights, len(h.Items))
	decays, scales := w.Recency > 0 && len(h.Age) > 0, w.Strength > 0 && len(h.Strength) > 0
	for n := range w.weights {
		weight := 1.0
		if decays {
			weight = w.decay(h.Age[n])
		}
		if scales && h.Strength[n] != 1 {
			weight *= min(max(portable.Pow(float64(h.Strength[n]), w.Strength), 1/maxScale), maxScale)
		}
		w.weights[n] = float32(weight)
	}
	return w.weights
}

func (w *Weigher) decay(age uint32) float64 {
	for len(w.byAge) <= int(age) {
		w.byAge = append(w.byAge, portable.Exp2(-min(float64(len(w.byAge))/w.Recency, maxHalvings)))
	}
	return w.byAge[age]
}
