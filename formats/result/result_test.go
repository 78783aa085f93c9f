package result

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/formats/columnar"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/metric"
	"github.com/meander/meander/internal/science/segment"
)

const catalogue = 300

func header(lists bool) Header {
	return Header{
		Label: "run/p0", Split: "test", Items: catalogue, Lists: lists, Threads: 2,
		Cells: []Cell{
			{"plain", func(uint32) string { return segment.All }},
			{"grouped", func(user uint32) string { return Groups[1+user%2] }},
		},
		UserID: func(user uint32) []byte { return fmt.Appendf(nil, "00%d", user) },
		ItemID: func(item uint32) []byte { return fmt.Appendf(nil, "é%d", item) },
	}
}

// randomBlocks returns a row group with lists of up to longest items, and nulls.
func randomBlocks(random *rand.Rand, first uint32, users, longest int) (blocks []Block) {
	for _, key := range []Key{{0, 5}, {0, 40}, {1, 5}, {1, 40}} {
		b := Block{Cell: key.Cell, K: key.K, Stride: 41, Metrics: make([][]float64, len(metric.PerUser))}
		for n := range users {
			b.Users = append(b.Users, first+3*uint32(n))
			b.Lengths = append(b.Lengths, random.Uint32N(uint32(min(key.K, longest)+1)))
			for _, item := range random.Perm(catalogue)[:b.Stride] {
				b.Items, b.Scores = append(b.Items, uint32(item)), append(b.Scores, random.Float32())
			}
			for m := range b.Metrics {
				value := random.Float64()
				if m == 0 || m == 2 && value < 0.3 {
					value = math.NaN()
				}
				b.Metrics[m] = append(b.Metrics[m], value)
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func sample() [][]Block {
	random := rand.New(rand.NewPCG(1, 2))
	return [][]Block{randomBlocks(random, 7, 70, 40), randomBlocks(random, 900, 1, 40), randomBlocks(random, 1000, 9, 0)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, h Header, groups [][]Block) []byte {
	t.Helper()
	var file bytes.Buffer
	w := NewWriter(&file, h)
	for _, blocks := range groups {
		if err := w.Write(t.Context(), blocks); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRowsAsAnyReaderSeesThem(t *testing.T) {
	type row struct {
		Cell   string    `parquet:"cell"`
		Split  string    `parquet:"split"`
		K      int32     `parquet:"k"`
		User   string    `parquet:"user"`
		Group  string    `parquet:"group"`
		Recall *float64  `parquet:"recall,optional"`
		Items  []string  `parquet:"items,list"`
		Scores []float32 `parquet:"scores,list"`
	}
	h, want := header(true), []row{}
	for _, blocks := range sample() {
		for _, b := range blocks {
			for n, user := range b.Users {
				cell := h.Cells[b.Cell]
				items, scores := b.List(n)
				r := row{cell.ID, "test", int32(b.K), string(h.UserID(user)), cell.Group(user), nil, nil, scores}
				if !math.IsNaN(b.Metrics[2][n]) {
					r.Recall = &b.Metrics[2][n]
				}
				for _, item := range items {
					r.Items = append(r.Items, string(h.ItemID(item)))
				}
				want = append(want, r)
			}
		}
	}
	data := write(t, h, sample())
	got := must(parquet.Read[row](bytes.NewReader(data), int64(len(data))))
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestBlocksReadBackWriteTheSameFile(t *testing.T) {
	for _, lists := range []bool{true, false} {
		data := write(t, header(lists), sample())
		r := must(Open(data, "run/p0"))
		var again [][]Block
		for n := range r.RowGroups() {
			again = append(again, must(r.Blocks(n, nil)))
		}
		if r.HasLists() != lists || !bytes.Equal(data, write(t, header(lists), again)) {
			t.Errorf("lists %v: the copy differs", lists)
		}
		if some := must(r.Blocks(0, func(cell int) bool { return cell == 1 })); len(some) != 2 || some[0].Cell != 1 {
			t.Errorf("lists %v: got %d blocks for one cell", lists, len(some))
		}
	}
}

func TestTalliesCountEachGroupsLists(t *testing.T) {
	group := must(must(Open(write(t, header(false), sample()), "run/p0")).RowGroup(0))
	stored, groups := must(group.blocks(nil)), must(group.Groups(nil))
	for b, block := range sample()[0] {
		var want, got [len(Groups)]Counts
		for own := range Groups {
			want[own], got[own] = NewCounts(make([]uint8, catalogue)), NewCounts(make([]uint8, catalogue))
		}
		var shortfalls Shortfalls
		for n, user := range block.Users {
			own := groups[b*len(block.Users)+n]
			if Groups[own] != header(false).Cells[block.Cell].Group(user) {
				t.Fatalf("block %d: user %d is in %s", b, user, Groups[own])
			}
			items, _ := block.List(n)
			for _, item := range items {
				want[own].add(item, 1)
			}
			shortfalls[own].Add(Shortfall{Short: min(1, block.K-len(items)), Empty: 1 - min(1, len(items))})
		}
		err := AddItemCounts(stored[b].Tallies.Items, func(group int) *Counts { return &got[group] })
		if err != nil || !reflect.DeepEqual(got, want) || stored[b].Tallies.Shortfalls != shortfalls {
			t.Errorf("block %d: wrong counts (%v)", b, err)
		}
	}
}

func TestCountsGoPastAByte(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(3, 4)), map[uint32]uint32{}
	halves := []Counts{NewCounts(make([]uint8, catalogue)), NewCounts(make([]uint8, catalogue))}
	for n := range 2000 {
		item := random.Uint32N(1 + random.Uint32N(catalogue))
		count := []uint32{1, 128, 255, 256, 70_000}[random.IntN(1+int(item%5))]
		halves[n%2].add(item, count)
		plain[item] += count
	}
	halves[0].Merge(&halves[1])
	if diff := cmp.Diff(slices.Sorted(maps.Values(plain)), halves[0].Drain(nil)); diff != "" {
		t.Error(diff)
	}
	if left := halves[0].Drain(nil); len(left) > 0 {
		t.Errorf("%d counts are left", len(left))
	}
}

func TestALargeFileIsEvictedAsItIsRead(t *testing.T) {
	evictions := 0
	w := window{data: make([]byte, 4*windowBytes), evict: func([]byte) { evictions++ }}
	for _, offset := range []int64{0, windowBytes - 1, windowBytes, windowBytes - 1, 3 * windowBytes, 0} {
		must(w.ReadAt(make([]byte, 1), offset))
	}
	if evictions != 3 {
		t.Errorf("got %d evictions, want 3", evictions)
	}
}

func TestVerifyRefuses(t *testing.T) {
	data := write(t, header(true), sample())
	flipped := bytes.Clone(data)
	flipped[len(data)/2] ^= 1
	var newer bytes.Buffer
	fields := []columnar.Field{{Name: "cell"}}
	if err := columnar.NewWriter(&newer, fields, map[string]string{labelKey: "run/p0", versionKey: "2"}).Close(); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		data  []byte
		label string
		want  error
	}{
		"nothing":         {data, "run/p0", nil},
		"an empty file":   {nil, "run/p0", fault.ErrDamaged},
		"a cut file":      {data[:len(data)-1], "run/p0", fault.ErrDamaged},
		"a flipped bit":   {flipped, "run/p0", fault.ErrDamaged},
		"another run's":   {data, "other/p0", fault.ErrDamaged},
		"a later version": {newer.Bytes(), "run/p0", fault.ErrInput},
	} {
		if err := Verify(test.data, test.label); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func FuzzTallies(f *testing.F) {
	f.Add([]byte{1, 2, 7, 3, 200, 1, 1})
	f.Fuzz(func(t *testing.T, tallies []byte) {
		counts := NewCounts(make([]uint8, catalogue))
		err := AddItemCounts(tallies, func(int) *Counts { return &counts })
		if err != nil && !errors.Is(err, fault.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	})
}
