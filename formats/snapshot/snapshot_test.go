package snapshot_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	arrowarray "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/formats/seal"
	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

var sample = array.Set{
	"bytes": []uint8{1, 2, 3}, "edge": []uint32{0xCAFEF00D, 8, 9}, "empty": []float32(nil),
	"f32": []float32{0.5}, "f64": []float64{-1, 2}, "i64": []int64{-7},
	"u16": []uint16{1, 2, 3, 4, 5}, "u64": []uint64{1 << 63},
}

func written(t testing.TB) (data []byte, checksum string) {
	t.Helper()
	var file bytes.Buffer
	checksum, err := snapshot.Write(&file, "run/x", sample)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), checksum
}

func TestReadGivesBackTheArraysWithoutCopying(t *testing.T) {
	data, checksum := written(t)
	got, err := snapshot.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(&snapshot.File{Arrays: sample, Label: "run/x", Checksum: checksum}, got); diff != "" {
		t.Fatal(diff)
	}
	clear(data)
	if edge := array.Get[uint32](got.Arrays, "edge"); edge[0] != 0 {
		t.Error("the array does not point into the file's bytes")
	}
}

func TestArrowReadsASnapshot(t *testing.T) {
	data, _ := written(t)
	reader, err := ipc.NewFileReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	record, err := reader.RecordBatch(0)
	if err != nil {
		t.Fatal(err)
	}
	column := record.Column(record.Schema().FieldIndices("edge")[0]).(*arrowarray.LargeList)
	if diff := cmp.Diff(sample["edge"], column.ListValues().(*arrowarray.Uint32).Uint32Values()); diff != "" {
		t.Error(diff)
	}
}

func TestEveryFlippedBitAndEveryCutIsDamage(t *testing.T) {
	data, _ := written(t)
	for at := range data {
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		for name, file := range map[string][]byte{"flipped": flipped, "cut": data[:at]} {
			if _, err := snapshot.Read(file); !errors.Is(err, fault.ErrDamaged) {
				t.Fatalf("%s at byte %d: got %v", name, at, err)
			}
		}
	}
}

// FuzzRead gives the damaged file a right checksum, to reach the parser behind it.
func FuzzRead(f *testing.F) {
	data, checksum := written(f)
	blank := bytes.Replace(data, []byte(checksum), bytes.Repeat([]byte("0"), len(checksum)), 1)
	footer := bytes.LastIndex(blank, []byte{0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0})
	f.Add(blank[:footer])
	f.Fuzz(func(t *testing.T, body []byte) {
		var file bytes.Buffer
		sealed := seal.NewWriter(&file)
		_, err := sealed.Finish(func() error {
			_, err := sealed.Write(slices.Concat(body, blank[footer:]))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		got, err := snapshot.Read(file.Bytes())
		switch {
		case err != nil && !errors.Is(err, fault.ErrDamaged) && !errors.Is(err, fault.ErrInput):
			t.Fatalf("an error of no kind: %v", err)
		case err == nil && len(array.Get[uint32](got.Arrays, "edge"))*4 > file.Len():
			t.Fatal("an array reaches past the file")
		}
	})
}
