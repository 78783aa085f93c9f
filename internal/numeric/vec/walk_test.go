package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRandomTwins(t *testing.T) {
	twins(t, "fill", &fill, func(f func(*Random, []uint32), m maker) any {
		r, dst := m.random(), make([]uint32, LaneCount*m.n)
		f(&r, dst)
		return []any{r, dst}
	})
	twins(t, "draw", &draw, func(f func(*Random, []uint32, uint32), m maker) any {
		r, dst := m.random(), make([]uint32, LaneCount*m.n)
		f(&r, dst, m.Uint32()>>m.IntN(32))
		return []any{r, dst}
	})
	twins(t, "step", &step, func(f func(r *Random, dst, rows, start []uint32), m maker) any {
		r, dst := m.random(), make([]uint32, LaneCount*m.n)
		f(&r, dst, m.indexes(len(dst), 20), m.starts(20, math.MaxUint32-1))
		return []any{r, dst}
	})
	twins(t, "skip", &skip, func(f func(r *Random, dst, ends []uint32, lost uint32, halfLife float32), m maker) any {
		edges := 1 + m.IntN(math.MaxUint32>>m.IntN(28))
		r, dst := m.random(), m.indexes(LaneCount*m.n, edges)
		f(&r, dst, m.indexes(len(dst), edges), uint32(edges), 1e4*m.Float32()/float32(1+m.n*m.n))
		return []any{r, dst}
	})
}

func TestHalvingsAreTheLogarithm(t *testing.T) {
	for shift := range 32 {
		for _, bits := range []uint32{math.MaxUint32, 0xb504f333, 0xb504f433, 0x80000000, 0x9e3779b9} {
			want := -math.Log2(float64(bits>>shift>>1|1) / (1 << 31))
			if got := float64(halvings(bits >> shift)); got < 0 || math.Abs(got-want) > 2e-7*max(1, want) {
				t.Errorf("%#x gives %g, not %g", bits>>shift, got, want)
			}
		}
	}
}

func TestCarryTwins(t *testing.T) {
	twins(t, "carry", &carry, func(f func(dst, src, weights []Lanes, start, edge []uint32, decay float32), m maker) any {
		dst, src := m.lanes(30), make([]Lanes, 30)
		for range 20 {
			src[m.IntN(len(src))][m.IntN(LaneCount)] = m.Float32()
		}
		if m.IntN(2) == 0 {
			clear(dst) // so that what has faded shows
		}
		f(dst, src, m.lanes(m.n), m.starts(m.n, 200), m.indexes(200, 30), m.Float32()/float32(1+m.IntN(2)<<30))
		return dst
	})
}

func TestOverlapCountsOnEveryPath(t *testing.T) {
	m := maker{Rand: rand.New(rand.NewPCG(1, 0))}
	members, in := make([]Members, 9), [9][SetCount]bool{}
	for n := range members {
		for set := range SetCount {
			if in[n][set] = m.IntN(8) <= set%9; in[n][set] {
				members[n].Add(set)
			}
		}
	}
	OnEachPath(func(path Path) {
		for _, size := range []int{1, 7, 8, 31, 248, 249, 1000} {
			const step = 2
			row, groups, dst := m.indexes(size+OverlapAhead, len(members))[:size], 1+size%16, slices.Repeat([]Counts{{7, 9}}, step*16)
			Overlap(dst, step, groups, members, row)
			for set := range groups * GroupSets {
				want := 0
				for _, element := range row {
					want += one(in[element][set])
				}
				if got := dst[set/GroupSets*step][set%GroupSets]; int(got) != want {
					t.Fatalf("%v: %d of %d elements are in set %d, not %d", path, got, size, set, want)
				}
			}
		}
	})
}

func TestGatheringTwins(t *testing.T) {
	twins(t, "gather", &gather, func(f func(dst, table, at []uint32), m maker) any {
		at := m.indexes(m.n, 50)
		f(at, m.indexes(50, math.MaxUint32), at)
		return at
	})
	twins(t, "gatherNarrow", &gatherNarrow, func(f func([]uint32, []uint16, []uint32), m maker) any {
		at := m.indexes(m.n, 4)
		f(at, []uint16{7, math.MaxUint16, 0, 300}, at)
		return at
	})
}

func TestBundleTwins(t *testing.T) {
	twins(t, "addBundles", &addBundles, func(f func(dst, src []Lanes, bundles []Bundle, edges []BundleEdges), m maker) any {
		dst, bundles, edges := m.lanes(20), make([]Bundle, m.n), make([]BundleEdges, 5*m.n)
		for n := range bundles {
			bundles[n] = Bundle{[BundleRows]uint32(m.indexes(BundleRows, len(dst))), 1 + m.Uint32N(5)}
		}
		for n := range BundleRows * len(edges) {
			edges[n/BundleRows][n%BundleRows] = uint16(LaneCount * m.IntN(30))
		}
		f(dst, m.lanes(30), bundles, edges)
		return dst
	})
}

func TestBucketTwins(t *testing.T) {
	twins(t, "countBuckets", &countBuckets, func(f func(counts, keys []uint32, shift uint), m maker) any {
		counts, shift := m.indexes(9, 100), m.UintN(28)
		f(counts, m.indexes(m.n, len(counts)<<shift), shift)
		return counts
	})
	twins(t, "deal", &deal, func(f func(dst, values, keys, next []uint32, shift uint), m maker) any {
		dst, next, shift := make([]uint32, 100+m.n), m.indexes(9, 100), m.UintN(28)
		f(dst, m.indexes(m.n, math.MaxUint32), m.indexes(m.n, len(next)<<shift), next, shift)
		return [][]uint32{dst, next}
	})
}
