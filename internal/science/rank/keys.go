package rank

import (
	"math"
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/vec"
)

// newKey packs a score and an item so that a better pair is a lesser number. The
// item is the key's low half.
func newKey(score float32, item uint32) int64 {
	if score == 0 {
		score = 0 // −0 ties with 0
	}
	return int64(^ordered(int32(math.Float32bits(score))))<<32 | int64(item)
}

func scoreOf(key int64) float32 { return math.Float32frombits(uint32(ordered(^int32(key >> 32)))) }

// ordered maps a float's bits to a number that rises with the float. It is its own inverse.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

// fewKeys are sorted more quickly than the least of them are selected.
const fewKeys = 128

// sorter sorts distinct keys. Its zero value is ready.
type sorter struct{ keys, sorted []int64 }

// room returns a place for n keys. The other methods take only keys that are there.
func (s *sorter) room(n int) []int64 {
	s.keys = array.Resize(s.keys, vec.PadLanes(n))
	return s.keys[:n]
}

// sort returns the keys in ascending order. They are valid until the next call.
func (s *sorter) sort(keys []int64) []int64 {
	s.sorted = array.Resize(s.sorted, len(keys))
	vec.SortKeys(s.sorted, keys)
	return s.sorted
}

// least is sort for the n least keys alone.
func (s *sorter) least(keys []int64, n int) []int64 {
	if len(keys) > max(fewKeys, n+n/2) {
		keys = selectLeast(keys, n)
	}
	return s.sort(keys)[:min(n, len(keys))]
}

// nth returns the n-th least key, counting from 1.
func (s *sorter) nth(keys []int64, n int) int64 {
	if len(keys) > 2*fewKeys {
		return slices.Max(selectLeast(keys, n))
	}
	return s.sort(keys)[n-1]
}

// selectLeast moves the n least of some distinct keys to the front, and returns them.
func selectLeast(keys []int64, n int) []int64 {
	for from, to := 0, len(keys); from < n && n < to; {
		part := keys[from:to]
		// The pivot's place varies with the length, so that no regular order is slow.
		at, last := int(uint64(uint32(len(part))*0x9e3779b9)*uint64(len(part))>>32), len(part)-1
		pivot := part[at]
		part[at] = part[last]
		below := 0
		for i, k := range part[:last] {
			part[i], part[below] = part[below], k
			if k < pivot {
				below++
			}
		}
		part[last], part[below] = part[below], pivot
		if from+below < n {
			from += below + 1
		} else {
			to = from + below
		}
	}
	return keys[:n]
}
