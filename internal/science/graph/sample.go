package graph

import "github.com/meander/meander/internal/numeric/rng"

// Sample is a fixed part of a graph's users. Each user has a random place from 0
// up to 1, and the sample has those from From up to To. The zero value has everyone.
type Sample struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Of returns those of users who are in the sample.
func (s Sample) Of(users []uint32) (some []uint32) {
	if s == (Sample{}) {
		return users
	}
	places := rng.New("sample", 0)
	for _, user := range users {
		own := places.For(uint64(user))
		if place := own.Float64(); s.From <= place && place < s.To {
			some = append(some, user)
		}
	}
	return some
}
