package rank

import "math"

// itemBits hold the number of any item, and leave a key below vec.MaxKey.
const itemBits = 31

// Key packs a score and an item so that a better pair is a lesser number.
func Key(score float32, item uint32) uint64 {
	// Adding 0 makes −0 tie with 0.
	return uint64(falling(math.Float32bits(score+0)))<<itemBits | uint64(item)
}

func scoreOf(key uint64) float32 { return math.Float32frombits(falling(uint32(key >> itemBits))) }

func itemOf(key uint64) uint32 { return uint32(key) & (1<<itemBits - 1) }

// falling maps a float's bits to a number that falls as the float rises. It is its own inverse.
func falling(bits uint32) uint32 { return bits ^ uint32(int32(^bits)>>31)>>1 }
