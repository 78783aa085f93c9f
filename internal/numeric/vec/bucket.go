package vec

//go:generate go run ./gen

// These are the two halves of a counting sort. A key's bucket is key>>shift.

var (
	countBuckets = countBucketsGo
	deal         = dealGo
)

// CountBuckets adds 1 to the count of each key's bucket.
func CountBuckets(counts, keys []uint32, shift uint) { countBuckets(counts, keys, shift) }

func countBucketsGo(counts, keys []uint32, shift uint) {
	for _, key := range keys {
		counts[key>>shift]++
	}
}

// Deal puts each of values, in order, at the next place of its key's bucket in
// dst, and moves that place on. The caller answers for the room.
func Deal[T uint32 | float32](dst, values []T, keys, next []uint32, shift uint) {
	deal(words(dst), words(values[:len(keys)]), keys, next, shift)
}

func dealGo(dst, values, keys, next []uint32, shift uint) {
	for i, key := range keys {
		dst[next[key>>shift]] = values[i]
		next[key>>shift]++
	}
}
