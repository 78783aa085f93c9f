package walk

// countBuckets begins a counting sort of keys by key>>shift. It sets bounds to
// where each bucket starts, and lastly to where the last one ends.
func countBuckets(bounds, keys []uint32, shift uint) {
	clear(bounds)
	counts := bounds[1:]
	for _, key := range keys {
		counts[key>>(shift&31)]++
	}
	for n := range counts {
		counts[n] += bounds[n]
	}
}

// deal puts each of values into the bucket of its key, in order. next is a copy
// of the bounds, which it overwrites.
func deal[T any](dst, values []T, keys, next []uint32, shift uint) {
	values = values[:len(keys)]
	for n, key := range keys {
		bucket := &next[key>>(shift&31)]
		at := *bucket
		dst[at], *bucket = values[n], at+1
	}
}
