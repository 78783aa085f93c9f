// Package rng gives random streams that are keyed by purpose, seed and id, so
// that no draw depends on the thread, shard or processor that makes it.
package rng

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/meander/meander/internal/numeric/portable"
)

// ID turns a user's or item's id into a part of a stream's key.
func ID(id []byte) uint64 { return xxhash.Sum64(id) }

// Stream is SplitMix64 (Steele, Lea and Flood 2014). It is a math/rand/v2 Source.
type Stream uint64

// New returns the stream for a purpose and seed.
func New(purpose string, seed int) Stream {
	return Stream(xxhash.Sum64String(purpose)).For(uint64(seed))
}

// For returns an independent stream for one user, item or fold, and leaves s as it is.
func (s Stream) For(key uint64) Stream {
	s = Stream(s.Uint64() ^ key)
	return Stream(s.Uint64())
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number in [0, n), with a bias under n/2^64.
func (s *Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number in [0, 1).
func (s *Stream) Float64() float64 { return float64(float64(s.Uint64()>>11) * 0x1p-53) }

// Normal returns a standard normal number, by Marsaglia's polar method.
func (s *Stream) Normal() float64 {
	for {
		x, y := float64(2*s.Float64())-1, float64(2*s.Float64())-1
		if square := float64(x*x) + float64(y*y); 0 < square && square < 1 {
			return float64(x * math.Sqrt(-2*portable.Log(square)/square))
		}
	}
}
