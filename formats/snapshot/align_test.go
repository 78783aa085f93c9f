package snapshot_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
)

func TestLargeArraysStartOnACacheLine(t *testing.T) {
	for n := 1; n < 70; n += 5 {
		arrays := array.Set{
			"a": slices.Repeat([]uint8{'a'}, 1<<16+n), "b": make([]uint16, n), "c": slices.Repeat([]uint32{0x63636363}, 1<<14+n),
		}
		var file bytes.Buffer
		if _, err := snapshot.Write(&file, strings.Repeat("x", n), arrays); err != nil {
			t.Fatal(err)
		}
		for _, letter := range []string{"a", "c"} {
			if at := strings.Index(file.String(), strings.Repeat(letter, 100)); at%64 != 0 {
				t.Errorf("with %d more values, %s starts at byte %d", n, letter, at)
			}
		}
		if got, err := snapshot.Read(file.Bytes()); err != nil || !reflect.DeepEqual(got.Arrays, arrays) {
			t.Fatalf("the arrays do not come back: %v", err)
		}
	}
}
