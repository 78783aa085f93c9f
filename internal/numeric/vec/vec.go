// Package vec holds the inner loops. Each has a plain Go form, which defines
// it, and on processors with AVX2 a twin in assembly that gives the same bits.
//
// The twins check no bounds. Each exported function checks the lengths of its
// arguments; where one array indexes another, the caller answers for it.
package vec

//go:generate go run ./gen -out avx2_amd64.s -stubs avx2_amd64.go -pkg vec

// width is the number of 32-bit values in a vector register.
const width = 8

// whole rounds n down to a whole number of vectors.
func whole(n int) int { return n &^ (width - 1) }

// Pad rounds n up to a whole number of vectors.
func Pad(n int) int { return whole(n + width - 1) }
