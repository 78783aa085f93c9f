package result

import (
	"encoding/binary"

	"github.com/meander/meander/internal/base/fault"
)

// Tallies says, for each group of a block's users, how many of their lists hold
// each item. It is a value of column item_counts.
type Tallies []byte

// AddTo adds each group's counts to the array that counts returns for the
// group's place in [Groups].
func (t Tallies) AddTo(counts func(group int) []uint32) error {
	in := varints{rest: t}
	for len(in.rest) > 0 {
		group, n := in.next(), in.count()
		if int(group) >= len(Groups) {
			return errVarints
		}
		sums := counts(int(group))
		for range n {
			item, count := in.next(), in.next()
			if int(item) >= len(sums) {
				return fault.Damagedf("it lists an item that its graph does not have")
			}
			sums[item] += count
		}
	}
	return in.err
}

// counter makes tallies. Its counts are all zero between calls.
type counter struct {
	counts []uint32 // by item
	seen   []uint32
}

// tally appends the tallies of a block whose users are in the given groups.
func (c *counter) tally(to Tallies, block *Block, groups []uint32) Tallies {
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
