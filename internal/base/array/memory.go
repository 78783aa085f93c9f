package array

import (
	"runtime"
	"runtime/debug"
	"slices"
	"unsafe"
)

// Resize returns n elements of any value, in the memory of s if that has room.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Large is [Resize] for a working array of up to most elements, which is used out
// of order. It takes all its memory at once, from what was dropped if it can.
func Large[T Element](s []T, n, most int) []T {
	if cap(s) < n {
		if most > many {
			runtime.GC()
		}
		s = make([]T, most)
		AdviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), most*int(unsafe.Sizeof(s[0]))))
	}
	return s[:n]
}

// ballast is never touched. It only makes a small heap look larger to the collector.
var ballast []byte //nolint:unused // being reachable is its job

// PadHeap spares a short job the many collections of a tiny heap, a twentieth of its time.
// Huge pages for the heap would not help: a virtual machine is slow to supply them.
func PadHeap() { ballast = make([]byte, 16<<20) }

// The entries from which dropped arrays are worth a collection while data is prepared, and at any time.
const some, many = 1 << 19, 4 << 20

// Recycle lets the next arrays take the memory of those that were just dropped.
// Left to itself, the collector lets the heap grow to twice its peak.
func Recycle(entries int) {
	if entries > some {
		runtime.GC()
	}
}

// Release gives the memory of arrays that were just dropped back to the system, if they are large.
func Release(entries int) {
	if entries > many {
		debug.FreeOSMemory()
	}
}
