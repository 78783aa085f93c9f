package columnar

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/test/testenv"
)

type row struct {
	Key    string    `parquet:"key"`
	Text   *string   `parquet:"text,optional"`
	Flag   *bool     `parquet:"flag,optional"`
	Small  int32     `parquet:"small"`
	Large  int64     `parquet:"large"`
	Figure *float64  `parquet:"figure,optional"`
	Keys   []string  `parquet:"keys,list"`
	Scores []float32 `parquet:"scores,list"`
}

func lookup(key uint32) []byte { return fmt.Appendf(nil, "0%d", key) }

// addRow adds a drawn row to the columns, and returns it.
func addRow(t *rapid.T, group RowGroup) row {
	keys := rapid.SliceOfN(rapid.Uint32Max(70_000), 1, 40).Draw(t, "keys")
	r := row{Key: string(lookup(keys[0])), Small: rapid.Int32().Draw(t, "small"), Large: rapid.Int64().Draw(t, "large")}
	group[0].RepeatKey(keys[0], 1)
	group[3].AddInt(int(r.Small))
	group[4].AddInt(int(r.Large))
	if rapid.Bool().Draw(t, "nulls") {
		group[1].AddNulls(1)
		group[2].AddNulls(1)
		group[5].AddFloat64s(math.NaN())
	} else {
		r.Text, r.Flag, r.Figure = new(rapid.String().Draw(t, "text")), new(r.Small%2 == 0), new(float64(r.Large)/7)
		group[1].AddBytes([]byte(*r.Text))
		group[2].AddBool(*r.Flag)
		group[5].AddFloat64s(*r.Figure)
	}
	for _, key := range keys[1:] {
		r.Keys, r.Scores = append(r.Keys, string(lookup(key))), append(r.Scores, float32(key)/3)
	}
	group[6].StartList(len(r.Keys))
	group[6].AddKeys(keys[1:])
	group[7].StartList(len(r.Scores))
	group[7].AddFloat32s(r.Scores)
	return r
}

func TestALibraryReadsWhatWasWritten(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		fields := []Field{
			{Name: "key", Lookup: lookup}, {Name: "text", Shape: Optional}, {Name: "flag", Kind: Bool, Shape: Optional},
			{Name: "small", Kind: Int32}, {Name: "large", Kind: Int64}, {Name: "figure", Kind: Float64, Shape: Optional},
			{Name: "keys", Shape: List, Lookup: lookup}, {Name: "scores", Kind: Float32, Shape: List},
		}
		for n := range fields {
			fields[n].Compress = rapid.Bool().Draw(t, "compress")
		}
		var file bytes.Buffer
		var want []row
		w, group := NewWriter(&file, fields, nil), NewRowGroup(fields)
		for _, rows := range rapid.SliceOfN(rapid.IntRange(0, 50), 0, 4).Draw(t, "row groups") {
			for range rows {
				want = append(want, addRow(t, group))
			}
			if err := w.Write(group, rows); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := seal.Verify(file.Bytes()); err != nil {
			t.Fatal(err)
		}
		got, err := parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}
