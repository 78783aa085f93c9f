package lists

import (
	"bytes"
	"testing"

	"github.com/meander/meander/internal/base/array"
)

func TestCount(t *testing.T) {
	items := array.NewStrings([]string{"x", "y"})
	for _, name := range []string{"parquet", "csv", "jsonl"} {
		for _, options := range []Options{{ItemIDs: items}, {ItemIDs: items, Similar: true, Sources: true}, {ItemIDs: items, Nested: name != "csv"}} {
			format, err := FormatOf(name, "", options.Nested)
			if err != nil {
				t.Fatal(err)
			}
			var file bytes.Buffer
			writer := format(&file, options)
			for _, owner := range []string{"user", "a,\"b\"\nc", "7"} {
				if err := writer.Add(List{Owner: []byte(owner), Items: []uint32{0, 1}, Scores: []float32{2, 1}}); err != nil {
					t.Fatal(err)
				}
			}
			if err := writer.Close(); err != nil || Count(file.Bytes()) != 3 {
				t.Errorf("%s with %+v has %d lists, %v", name, options, Count(file.Bytes()), err)
			}
		}
	}
	for _, other := range []string{"", "PAR1", "{", "name,age\nAda,36\n"} {
		if n := Count([]byte(other)); n != 0 {
			t.Errorf("%q has %d lists", other, n)
		}
	}
}
