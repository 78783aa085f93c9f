package report

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/numeric/sparse"
)

func TestEdgesAcrossRowGroups(t *testing.T) {
	type edge struct {
		User string `parquet:"user"`
		Item string `parquet:"item"`
	}
	// One user outgrows a row group, and others have no edge, as in a hold-out.
	var rows [][]uint32
	var want []edge
	for user, degree := range []int{0, 3, 0, groupRows + 1, 0, 5, groupRows - 5, 1, 0} {
		rows = append(rows, nil)
		for item := range degree {
			rows[user], want = append(rows[user], uint32(item)), append(want, edge{strconv.Itoa(user), strconv.Itoa(item)})
		}
	}
	id := func(n uint32) []byte { return strconv.AppendInt(nil, int64(n), 10) }
	var file bytes.Buffer
	if err := writeRows(t.Context(), &file, sparse.NewCSR(rows), id, id, nil, nil); err != nil {
		t.Fatal(err)
	}
	got, err := parquet.Read[edge](bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d edges for %d, or other ones: %v", len(got), len(want), err)
	}
}
