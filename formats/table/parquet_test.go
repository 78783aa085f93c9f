package table

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/formats/bundle"
)

// The library does not extend the sign of the 32-bit values that it looks up in a dictionary.
func TestNegativeNumbersInParquetDictionaries(t *testing.T) {
	type row struct {
		Quantity int32 `parquet:"quantity,dict"`
		Price    int32 `parquet:"price,dict,decimal(2:5)"`
	}
	path := filepath.Join(t.TempDir(), "data")
	if err := parquet.WriteFile(path, slices.Repeat([]row{{-5, -5}}, 100)); err != nil {
		t.Fatal(err)
	}
	err := bundle.With(t.Context(), []string{path}, func(files []bundle.File) error {
		stream, err := files[0].Open()
		if err != nil {
			return err
		}
		table, err := Open(stream, Options{})
		if err == nil && (table.Sample(0)[0] != "-5" || table.Sample(1)[0] != "-0.05") {
			t.Errorf("got %s and %s", table.Sample(0)[0], table.Sample(1)[0])
		}
		return errors.Join(err, stream.Close())
	})
	if err != nil {
		t.Fatal(err)
	}
}
