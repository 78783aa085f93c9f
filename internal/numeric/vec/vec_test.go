package vec

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/test/testenv"
)

// maker makes test inputs. Two with the same seed make the same ones.
type maker struct {
	*rand.Rand
	n int // a length
}

// floats are of mixed size, with many ties and zeros.
func (m maker) floats(n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		if x[i] = float32(m.IntN(4)); m.IntN(2) == 0 {
			x[i] = float32(m.NormFloat64() * 100)
		}
	}
	return x
}

func (m maker) indexes(n, below int) []uint32 {
	x := make([]uint32, n)
	for i := range x {
		x[i] = uint32(m.IntN(below))
	}
	return x
}

func (m maker) starts(rows, edges int) []uint32 {
	return slices.Sorted(slices.Values(m.indexes(rows+1, edges+1)))
}

func (m maker) random() (r Random) {
	r.Seed(rng.Stream(m.Uint64()))
	return r
}

// twins checks that a loop gives the same result on every path.
func twins[F any](t *testing.T, name string, loop *F, run func(F, maker) any) {
	t.Run(name, func(t *testing.T) {
		if len(Paths()) == 1 {
			t.Skip("this processor uses the plain form")
		}
		testenv.Property(t, func(t *rapid.T) {
			seed, n := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 70).Draw(t, "n")
			var want any
			OnEachPath(func(path Path) {
				got := run(*loop, maker{rand.New(rand.NewPCG(seed, 0)), n})
				if path == Plain {
					want = got
				} else if !reflect.DeepEqual(got, want) {
					t.Fatalf("%v gives %v\nwant %v", path, got, want)
				}
			})
		})
	})
}

func TestMatrixTwins(t *testing.T) {
	twins(t, "sumRows", &sumRows, func(f func(dst, src []Lanes, start, edge []uint32), m maker) any {
		dst := m.lanes(m.n)
		f(dst, m.lanes(30), m.starts(m.n, 200), m.indexes(200, 30))
		return dst
	})
}

func TestScatteringTwins(t *testing.T) {
	twins(t, "addAt", &addAt, func(f func([]float32, []uint32, float32), m maker) any {
		sum := m.floats(9)
		f(sum, m.indexes(m.n, len(sum)), m.Float32())
		return sum
	})
	twins(t, "addEachAt", &addEachAt, func(f func([]float32, []uint32, []float32), m maker) any {
		sum := m.floats(9)
		f(sum, m.indexes(m.n, len(sum)), m.floats(m.n))
		return sum
	})
}

func TestArithmeticTwins(t *testing.T) {
	// inPlace lets do change all but the last of some values, and returns their bits.
	inPlace := func(m maker, do func(x []float32)) any {
		x := m.floats(m.n + 1)
		do(x[:m.n])
		return words(x)
	}
	twins(t, "affine", &affine, func(f func(dst, x []float32, factor, offset float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x, m.Float32(), m.Float32()) })
	})
	withNumber := func(f func(dst, x []float32, number float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x, m.floats(1)[0]) })
	}
	twins(t, "distance", &distance, withNumber)
	twins(t, "raise", &raise, withNumber)
	twins(t, "addScaled", &addScaled, func(f func(dst, x []float32, factor float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, m.floats(m.n), m.Float32()) })
	})
	twins(t, "multiply", &multiply, func(f func(dst, x, y []float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x, m.floats(m.n)) })
	})
	twins(t, "reciprocal", &reciprocal, func(f func(dst, x []float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x) })
	})
	twins(t, "cosine", &cosine, func(f func(dst, roots, shared []float32, root, shrink float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x, m.floats(m.n), m.Float32(), 1+m.Float32()) })
	})
	twins(t, "jaccard", &jaccard, func(f func(dst, sizes, shared []float32, size float32), m maker) any {
		return inPlace(m, func(x []float32) { f(x, x, m.floats(m.n), m.Float32()) })
	})
}

func (m maker) lanes(n int) []Lanes {
	lanes := make([]Lanes, n)
	copy(Flat(lanes), m.floats(LaneCount*n))
	return lanes
}
