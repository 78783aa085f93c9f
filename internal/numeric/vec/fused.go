package vec

import (
	"math"
	"runtime"
)

// FMA returns x·y + z, rounded once.
func FMA(x, y, z float32) float32 {
	if runtime.GOARCH == "arm64" {
		return x*y + float32(z) // one instruction; the conversion keeps a product in z out of it
	}
	return emulatedFMA(x, y, z)
}

// emulatedFMA works in float64, where the product is exact. Rounding the sum to
// float64 and again to float32 could go wrong at a tie, so an inexact sum is
// moved to its odd neighbour first (Boldo and Melquiond 2008).
func emulatedFMA(x, y, z float32) float32 {
	product, addend := float64(float64(x)*float64(y)), float64(z)
	sum := product + addend
	bits := math.Float64bits(sum)
	if bits&(1<<28-1) != 0 { // not a tie
		return float32(sum)
	}
	part := sum - product
	switch lost := (product - (sum - part)) + (addend - part); {
	case lost > 0 && sum > 0, lost < 0 && sum < 0:
		bits++
	case lost > 0 && sum < 0, lost < 0 && sum > 0:
		bits--
	}
	return float32(math.Float64frombits(bits))
}
