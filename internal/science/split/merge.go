package split

import "math/bits"

// mergeSort sorts distinct keys into sorted, which must start as a copy of keys,
// and leaves keys in any order. On a user's few hundred keys a general sort
// spends most of its time on mispredicted branches; this one has none that
// depend on the keys.
func mergeSort(sorted, keys []uint64) {
	switch n := len(keys); n {
	case 0, 1:
	case 2:
		sorted[0], sorted[1] = min(keys[0], keys[1]), max(keys[0], keys[1])
	case 3:
		low, high := min(keys[0], keys[1]), max(keys[0], keys[1])
		sorted[0], sorted[1], sorted[2] = min(low, keys[2]), max(low, min(high, keys[2])), max(high, keys[2])
	default:
		mergeSort(keys[:n/2], sorted[:n/2])
		mergeSort(keys[n/2:], sorted[n/2:])
		mergeHalves(sorted, keys)
	}
}

// mergeHalves merges from both ends at once. Each end takes half of the keys, so
// neither can run out of a half.
func mergeHalves(sorted, keys []uint64) {
	n := uint64(len(keys))
	left, right, lastLeft, lastRight := uint64(0), n/2, n/2-1, n-1
	for at := range n / 2 {
		a, b := keys[left], keys[right]
		_, less := bits.Sub64(a, b, 0)
		sorted[at], left, right = min(a, b), left+less, right+1-less

		a, b = keys[lastLeft], keys[lastRight]
		_, less = bits.Sub64(a, b, 0)
		sorted[n-1-at], lastLeft, lastRight = max(a, b), lastLeft+less-1, lastRight-less
	}
	if n%2 == 1 {
		if left == lastLeft {
			right = left
		}
		sorted[n/2] = keys[right]
	}
}
