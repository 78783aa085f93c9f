package distance

import (
	"math/bits"

	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/graph"
)

var cosine = &Definition{
	Name: "cosine",
	open: func(data Data, byPopularity []uint32) func() Measurer {
		shared := newAudiences(data.Graph, byPopularity)
		return func() Measurer { return &cosineMeasurer{shared, make(userSet, shared.words)} }
	},
}

// audienceBytes bounds the memory of one graph's user sets.
const audienceBytes = 16 << 20

// userSet has a bit for each user.
type userSet []uint64

func (s userSet) add(users []uint32) {
	for _, user := range users {
		s[user/64] |= 1 << (user % 64)
	}
}

// among counts the users that are in s.
func (s userSet) among(users []uint32) int {
	count := uint64(0)
	for _, user := range users {
		count += s[user/64] >> (user % 64) & 1
	}
	return int(count)
}

// overlap counts the users that are in both sets.
func (s userSet) overlap(other userSet) (count int) {
	other = other[:len(s)]
	for n, word := range s {
		count += bits.OnesCount64(word & other[n])
	}
	return count
}

// audiences holds each item's users as a list and, where that is no shorter
// than a set and memory allows, as a set too.
type audiences struct {
	lists sparse.CSR
	words int      // in a set
	setOf []uint32 // for each item, its set's number from 1, or 0
	sets  []uint64
}

func newAudiences(g *graph.Graph, byPopularity []uint32) *audiences {
	a := &audiences{lists: g.Items, words: g.Users.Len()/64 + 1, setOf: make([]uint32, g.Items.Len())}
	dense := byPopularity[:min(len(byPopularity), audienceBytes/8/a.words)]
	for len(dense) > 0 && g.Items.Degree(dense[len(dense)-1]) < a.words {
		dense = dense[:len(dense)-1]
	}
	a.sets = make([]uint64, len(dense)*a.words)
	for n, item := range dense {
		a.setOf[item] = uint32(n + 1)
		a.set(item).add(g.Items.Row(item))
	}
	return a
}

// set returns an item's users as a set, or nil.
func (a *audiences) set(item uint32) userSet {
	if end := int(a.setOf[item]) * a.words; end > 0 {
		return a.sets[end-a.words : end]
	}
	return nil
}

type cosineMeasurer struct {
	*audiences
	spare userSet // empty between calls
}

func (c *cosineMeasurer) From(item uint32, others []uint32, out []D) {
	users, set := c.lists.Row(item), c.set(item)
	if set == nil {
		set = c.spare
		set.add(users)
		defer c.emptySpare(users)
	}
	for n, other := range others {
		var shared int
		switch theirs := c.set(other); {
		case theirs == nil:
			shared = set.among(c.lists.Row(other))
		case len(users) < c.words:
			shared = theirs.among(users)
		default:
			shared = set.overlap(theirs)
		}
		out[n] = cosineOf(float64(shared), float64(len(users)*c.lists.Degree(other)))
	}
}

func (c *cosineMeasurer) emptySpare(users []uint32) {
	for _, user := range users {
		c.spare[user/64] = 0
	}
}
