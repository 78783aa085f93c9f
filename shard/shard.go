// Package shard defines the unit of work, and the run folder that it lives in.
package shard

import "fmt"

// Shard is a pass over a range of users.
type Shard struct {
	ID   string
	Pass int
	// From and To are positions in the stage's Holdout.Users.
	From, To int
}

// Shards returns the shards of one pass, in user order.
func (m *Manifest) Shards(pass int) []Shard {
	cuts := m.Passes[pass].Cuts
	shards := make([]Shard, len(cuts)-1)
	for n := range shards {
		shards[n] = Shard{fmt.Sprintf("p%03d-s%04d", pass, n), pass, cuts[n], cuts[n+1]}
	}
	return shards
}
