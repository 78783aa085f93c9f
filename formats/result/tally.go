package result

import (
	"encoding/binary"

	"github.com/meander/meander/internal/base/fault"
)

// Tallies is what the reducer needs to know of a block's lists.
type Tallies struct {
	// Items says, for each group of the block's users, how many of their lists
	// hold each item. It is a value of column item_counts.
	Items      []byte
	Shortfalls Shortfalls
}

// Shortfall counts the lists that have fewer than k items, and those of them that have none.
type Shortfall struct{ Short, Empty int }

// Add adds other's lists to s.
func (s *Shortfall) Add(other Shortfall) { s.Short, s.Empty = s.Short+other.Short, s.Empty+other.Empty }

// Shortfalls has a [Shortfall] for each of [Groups].
type Shortfalls [len(Groups)]Shortfall

// AddItemCounts adds a value of column item_counts to the [Counts] that sums
// returns for each group's place in [Groups].
func AddItemCounts(value []byte, sums func(group int) *Counts) error {
	in := varints{rest: value}
	for len(in.rest) > 0 {
		group, n := in.next(), in.count()
		if int(group) >= len(Groups) {
			return errVarints
		}
		counts := sums(int(group))
		for range n {
			item, count := in.next(), in.next()
			if int(item) >= len(counts.low) {
				return fault.Damagedf("it lists an item that its graph does not have")
			}
			counts.add(item, count)
		}
	}
	return in.err
}

// counter makes item counts. Its counts are all zero between calls.
type counter struct {
	counts []uint32 // by item
	seen   []uint32
}

// tally appends the item counts of a block whose users are in the given groups.
func (c *counter) tally(to []byte, block *Block, groups []uint32) []byte {
	counts := c.counts
	for group := range uint32(len(Groups)) {
		seen := c.seen[:0]
		for n, own := range groups {
			if own != group {
				continue
			}
			items, _ := block.List(n)
			for _, item := range items {
				if counts[item] == 0 {
					seen = append(seen, item)
				}
				counts[item]++
			}
		}
		if c.seen = seen; len(seen) == 0 {
			continue
		}
		to = appendVarints(to, group, uint32(len(seen)))
		for _, item := range seen {
			to = appendVarints(to, item, counts[item])
			counts[item] = 0
		}
	}
	return to
}

// shortfallsOf counts the short lists of a block whose users are in the given groups.
func shortfallsOf(block *Block, groups []uint32) (s Shortfalls) {
	for n, group := range groups {
		if length := int(block.Lengths[n]); length == 0 {
			s[group].Add(Shortfall{Short: 1, Empty: 1})
		} else if length < block.K {
			s[group].Short++
		}
	}
	return s
}

func appendVarints(to []byte, numbers ...uint32) []byte {
	for _, number := range numbers {
		to = binary.AppendUvarint(to, uint64(number))
	}
	return to
}

var errVarints = fault.Damagedf("its layout or item counts are malformed")

// varints reads what appendVarints wrote. After an error it gives zeros.
type varints struct {
	rest []byte
	err  error
}

func (v *varints) next() uint32 {
	number, size := binary.Uvarint(v.rest)
	if size <= 0 {
		v.rest, v.err = nil, errVarints
		return 0
	}
	v.rest = v.rest[size:]
	return uint32(number)
}

// count reads the number of entries that follow.
func (v *varints) count() int {
	n := int(v.next())
	if n > len(v.rest) {
		v.rest, v.err = nil, errVarints
		return 0
	}
	return n
}

// list reads a count, and that many numbers.
func (v *varints) list() []uint32 {
	numbers := make([]uint32, v.count())
	for n := range numbers {
		numbers[n] = v.next()
	}
	return numbers
}
