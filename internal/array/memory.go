package array

import (
	"runtime/debug"
	"slices"
)

// Resize returns n elements of any value, in the memory of s if that has room.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Release gives the memory of arrays that were just dropped back to the system,
// if they had so many entries that it matters. Left to itself, the collector
// lets the heap grow to twice its peak.
func Release(entries int) {
	if entries > 4<<20 {
		debug.FreeOSMemory()
	}
}
