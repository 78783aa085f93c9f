package split

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/meander/meander/internal/base/array"
)

// numberIDs merges lists of ids into one in id order: numeric where every id is
// a whole number, else by bytes. number[l][n] is the place of lists[l]'s id n.
func numberIDs(lists []array.Strings) (merged array.Strings, number [][]uint32) {
	type entry struct {
		key      uint64
		list, at uint32
	}
	var entries []entry
	numeric := true
	number = make([][]uint32, len(lists))
	for l, list := range lists {
		number[l] = make([]uint32, list.Len())
		entries = slices.Grow(entries, list.Len())
		for at := range uint32(list.Len()) {
			entries = append(entries, entry{list: uint32(l), at: at})
			numeric = numeric && isWhole(list.At(at))
		}
	}
	key, compare := leadingBytes, bytes.Compare
	if numeric {
		key, compare = wholeValue, compareWhole
	}
	id := func(e entry) []byte { return lists[e.list].At(e.at) }
	for n, e := range entries {
		entries[n].key = key(id(e))
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return compare(id(a), id(b))
	})
	for n, e := range entries {
		if n == 0 || e.key != entries[n-1].key || !bytes.Equal(id(e), id(entries[n-1])) {
			merged.Append(id(e))
		}
		number[e.list][e.at] = uint32(merged.Len() - 1)
	}
	return merged, number
}

func isWhole(id []byte) bool {
	return len(id) > 0 && !slices.ContainsFunc(id, func(c byte) bool { return c < '0' || c > '9' })
}

// leadingBytes returns a number that ascends with bytes.Compare, ties aside.
func leadingBytes(id []byte) uint64 {
	var head [8]byte
	copy(head[:], id)
	return binary.BigEndian.Uint64(head[:])
}

// wholeValue returns a number that ascends with compareWhole, ties aside.
func wholeValue(id []byte) (value uint64) {
	const most = 1e19 // the least number of 20 digits
	for _, c := range id {
		if value >= most/10 {
			return most
		}
		value = value*10 + uint64(c-'0')
	}
	return value
}

// compareWhole orders numbers of any length, and equal ones, as 007 and 7, by bytes.
func compareWhole(a, b []byte) int {
	x, y := bytes.TrimLeft(a, "0"), bytes.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(x), len(y)), bytes.Compare(x, y), bytes.Compare(a, b))
}

// absent is the new number of a user or item that is left out.
const absent = ^uint32(0)

// renumber numbers the nodes whose count is not zero, in order. kept is the inverse.
func renumber(counts []uint32) (number, kept []uint32) {
	number = make([]uint32, len(counts))
	for node, count := range counts {
		number[node] = absent
		if count > 0 {
			number[node] = uint32(len(kept))
			kept = append(kept, uint32(node))
		}
	}
	return number, kept
}

// Pick returns the ids of some nodes, which ascend.
func Pick(ids array.Strings, kept []uint32) array.Strings {
	if len(kept) == ids.Len() {
		return ids
	}
	var picked array.Strings
	for _, node := range kept {
		picked.Append(ids.At(node))
	}
	return picked
}
