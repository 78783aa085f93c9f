package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSorts(t *testing.T) {
	OnEachPath(func(path Path) {
		random := rand.New(rand.NewPCG(1, 2))
		for n := 0; n < 20_000; n += 1 + n/40 {
			words, keys := make([]uint32, n, PadSort(n)), make([]uint64, n, PadSort(n))
			for i := range n { // of every size, with many equal and some at the limit
				words[i], keys[i] = random.Uint32()>>random.IntN(32), min(random.Uint64()>>random.IntN(64), MaxKey)
			}
			wantWords, wantKeys := slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(keys))
			floats := maker{Rand: random}.floats(PadSort(n))[:n]
			wantFloats := slices.Sorted(slices.Values(floats))
			SortWords(words)
			SortKeys(keys)
			SortFloats(floats)
			if !slices.Equal(words, wantWords) || !slices.Equal(keys, wantKeys) || !slices.Equal(floats, wantFloats) {
				t.Fatalf("%v misorders %d numbers", path, n)
			}
		}
	})
}
