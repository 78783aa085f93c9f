package walk

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// weightsOf returns the room for a party's weights. With one region, each party is
// weighed and tallied before the next, so that all use the same room.
func (s *sampler) weightsOf(w, party int) []float32 {
	if s.regions == 1 {
		s.weights[w] = array.Resize(s.weights[w], s.stride)
		return s.weights[w]
	}
	s.weights[w] = array.Large(s.weights[w], len(s.at), cap(s.at))
	return s.weights[w][party*s.stride:][:s.stride]
}

// startWeights gives a party's walks, which are not yet sorted, the factor of their first item.
func (s *sampler) startWeights(n, w int) []float32 {
	p, weights, factor := &s.parties[n], s.weightsOf(w, n), s.weightings[w].factor
	rest := weights
	for _, r := range s.runs[p.runs:p.runEnd] {
		vec.Affine(rest[:r.to-r.from], rest, 0, factor[r.item])
		rest = rest[r.to-r.from:]
	}
	return weights
}

// weigh finishes the weights of some of a party's walks, which are at users.
func (s *sampler) weigh(n, from, to int) {
	met := s.at[from:to]
	for _, at := range s.parties[n].needs {
		w := &s.weightings[at]
		if w.pair == nil {
			continue
		}
		weights := s.weightsOf(at, n)[from-n*s.stride:][:len(met)]
		pairs := weights
		if w.factor != nil {
			s.factors = array.Resize(s.factors, len(met))
			pairs = s.factors
		}
		if s.regions == 1 && len(met) > 2*s.Users.Len() { // each user is met several times
			s.pairs = array.Resize(s.pairs, s.Users.Len())
			s.pair(s.pairs, n, w, nil)
			vec.Gather(pairs, s.pairs, met)
		} else {
			s.pair(pairs, n, w, met)
		}
		if w.factor != nil {
			if s.regions == 1 {
				s.startWeights(n, at)
			}
			vec.Multiply(weights, weights, pairs)
		}
	}
}

// pair sets dst to the factors of a party's meetings with users, or with everyone for nil.
func (s *sampler) pair(dst []float32, n int, w *boundWeighting, users []uint32) {
	m := meetings{one: w.of(s.histories[s.parties[n].history]), others: w.user, mean: s.meanJaccard}
	if users != nil {
		vec.Gather(dst, w.user, users)
		m.others = dst
	}
	if w.overlaps {
		m.shared = s.overlaps.with(n, users)
	}
	w.pair(dst, m)
}
