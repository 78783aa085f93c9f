package walk

import "unsafe"

const (
	// edgesPerWalk is the most edges for each walk at which reading all of them in
	// order is quicker than waiting for those that the walks take.
	edgesPerWalk = 32
	// fetchedAtOnce is how many runs or parties have their walks fetched together.
	fetchedAtOnce = 16
	// cachedWalks stay in the caches without being fetched.
	cachedWalks = 1 << 19
)

// fetch brings s into the cache by reading each of its lines. Nothing waits for
// these reads, so that many overlap. A prefetch instruction would not do: a busy
// core drops them. The caller must keep the result, or the reads are compiled away.
func fetch[T uint16 | uint32 | float32](s []T) (sum uint32) {
	if len(s) == 0 {
		return 0
	}
	const line = 64
	for n := 0; n < len(s); n += line / int(unsafe.Sizeof(s[0])) {
		sum += uint32(s[n])
	}
	return sum + uint32(s[len(s)-1])
}

// fetchWalks fetches a range of the block's arrays, and of weights.
func (s *sampler) fetchWalks(from, to int, weights [][]float32) {
	if len(s.at) <= cachedWalks {
		return
	}
	s.fetched += fetch(s.at[from:to])
	if s.places != nil {
		s.fetched += fetch(s.places[from:to])
	}
	for _, some := range weights {
		if some != nil {
			s.fetched += fetch(some[from:to])
		}
	}
}
