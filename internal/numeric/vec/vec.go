// Package vec holds the inner loops. Each has a plain Go form, which defines
// it, and twins in assembly for AVX2 and AVX-512 that give the same bits.
//
// The twins check no bounds. Each exported function checks the lengths of its
// arguments; where one array indexes another, the caller answers for it.
//
// A load may wait until the address of every earlier store is known, as it must where
// speculative store bypass is off. So a twin whose stores go to addresses that it has
// just loaded does a group's loads first, and then its stores.
package vec

// width is the number of 32-bit values in an AVX2 register.
const width = 8

// whole rounds n down to a whole number of vectors.
func whole(n int) int { return n &^ (width - 1) }

// wholeLanes rounds n down to a multiple of [LaneCount].
func wholeLanes(n int) int { return n &^ (LaneCount - 1) }

// PadLanes rounds n up to a multiple of [LaneCount].
func PadLanes(n int) int { return wholeLanes(n + LaneCount - 1) }
