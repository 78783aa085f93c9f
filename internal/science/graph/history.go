package graph

import "math"

// Stranger is the User of a history that belongs to none of the graph's users.
const Stranger = math.MaxUint32

// History is what a model starts from: a user's training items, or a basket.
type History struct {
	User uint32 // the user's number, or [Stranger]
	Key  uint64 // keys the random streams
	// Items ascend, and there is at least one.
	Items []uint32
	// Age has, for each of Items, how many others were touched after its last
	// touch. It is empty where the graph has no times.
	Age []uint32
	// Strength has the summed weight of the events on each of Items. It is empty
	// where all are 1.
	Strength []float32
}

// History returns a user's training items, without copying.
func (g *Graph) History(user uint32) History {
	from, to := g.Users.Start[user], g.Users.Start[user+1]
	h := History{User: user, Key: g.UserKey[user], Items: g.Users.Edge[from:to]}
	if len(g.Age) > 0 {
		h.Age = g.Age[from:to]
	}
	if len(g.Strength) > 0 {
		h.Strength = g.Strength[from:to]
	}
	return h
}

// Histories appends the history of each of users.
func (g *Graph) Histories(dst []History, users ...uint32) []History {
	for _, user := range users {
		dst = append(dst, g.History(user))
	}
	return dst
}

// AddAge sets Age from Recent, as if each item had been touched once.
func (g *Graph) AddAge() {
	g.Age = make([]uint32, len(g.Recent))
	if len(g.Recent) == 0 {
		return
	}
	ageOf := make([]uint32, g.Items.Len())
	for user := range uint32(g.Users.Len()) {
		from, to := g.Users.Start[user], g.Users.Start[user+1]
		for at := from; at < to; at++ {
			ageOf[g.Recent[at]] = to - 1 - at
		}
		for at := from; at < to; at++ {
			g.Age[at] = ageOf[g.Users.Edge[at]]
		}
	}
}
