// Package bpr holds matrix factorisation by Bayesian personalised ranking
// (Rendle et al. 2009), with MyMediaLite's sampling and defaults.
package bpr

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// MF scores bias(i) + p(u)·q(i).
var MF = &model.Definition{
	Name: "bprmf",
	Doc:  "Matrix factorisation, fitted so that a user's items outscore the others.",
	Params: []param.Spec{
		{Name: "factors", Kind: param.Int, Default: "10", Min: 1, Max: 2048, Doc: "Length of each user's and item's vector."},
		{Name: "epochs", Kind: param.Int, Default: "30", Min: 1, Max: 10_000, Doc: "Rounds of as many draws as there are edges."},
		{Name: "rate", Kind: param.Float, Default: "0.05", Min: 1e-6, Max: 1, Doc: "Learning rate."},
		{Name: "reg", Kind: param.Float, Default: "0.0025", Max: 1, Doc: "Weight decay; the item that is not the user's gets a tenth."},
		{Name: "seed", Kind: param.Seed, Doc: "Seeds the first factors and the draws."},
	},
	Fits: model.OneFit(estimate, fit),
	Cost: func(s model.Spec, g *graph.Graph) func(uint32) float64 {
		return func(uint32) float64 { return float64(g.Items.Len()) * (1 + s.Values.Float("factors")/16) }
	},
	Open: open,
}

const stripItems = len(vec.Strip{})

// arrays returns the stored form. "users" has, for each user, their factors and
// a 1. "items" has, for each strip of items, a vec.Strip for each factor and
// one of biases.
func (f *factors) arrays() array.Set {
	terms, items := f.count+1, len(f.bias)
	var users []float32
	for user := range uint32(len(f.users) / f.stride) {
		users = append(append(users, f.user(user)[:f.count]...), 1)
	}
	flat := make([]float32, (items+stripItems-1)/stripItems*stripItems*terms)
	strips := vec.Grouped[vec.Strip](flat)
	for item := range items {
		own := strips[item/stripItems*terms:][:terms]
		for n, x := range f.item(uint32(item))[:f.count] {
			own[n][item%stripItems] = x
		}
		own[f.count][item%stripItems] = f.bias[item]
	}
	return array.Set{"users": users, "items": flat}
}

func open(pass model.Pass) func() model.Scorer {
	s := scorer{
		Repeater: model.Repeater{Cells: len(pass.Cells)},
		users:    array.Get[float32](pass.OwnFit(), "users"),
		strips:   vec.Grouped[vec.Strip](array.Get[float32](pass.OwnFit(), "items")),
		terms:    pass.Cells[0].Values.Int("factors") + 1,
		items:    pass.Graph.Items.Len(),
	}
	return func() model.Scorer {
		own := s
		for n := range own.scores {
			own.scores[n] = make([]float32, len(s.strips)/s.terms*stripItems)
		}
		return &own
	}
}

type scorer struct {
	model.Repeater
	users        []float32
	strips       []vec.Strip
	terms, items int
	// scores is for several users, who each use a strip while it is in the cache.
	scores [8][]float32
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	for first := 0; first < len(histories); first += len(s.scores) {
		group := histories[first:min(first+len(s.scores), len(histories))]
		for strip := range len(s.strips) / s.terms {
			for n, h := range group {
				vec.Combine((*vec.Strip)(s.scores[n][strip*stripItems:]),
					s.strips[strip*s.terms:][:s.terms], s.users[int(h.User)*s.terms:])
			}
		}
		for n := range group {
			s.Give(sink, first+n, nil, s.scores[n][:s.items])
		}
	}
}
