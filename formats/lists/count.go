package lists

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"github.com/meander/meander/internal/base/parallel"
)

// owners are the names of a first column, which says whose list a row belongs to.
var owners = []string{"user", "item"}

// Count returns how many lists a file of any [Format] holds. It is 0 for a file
// of another kind, and of a damaged one it counts what can be read.
func Count(file []byte) int {
	seen := distinct{all: map[string]struct{}{}}
	switch {
	case bytes.HasPrefix(file, []byte("PAR1")):
		_ = parallel.Guard(func() error { seen.addParquet(file); return nil }) // the library panics on some damage
	case bytes.HasPrefix(file, []byte("{")):
		seen.addJSONL(file)
	default:
		seen.addCSV(file)
	}
	return len(seen.all)
}

// distinct collects ids that mostly come in runs.
type distinct struct {
	all  map[string]struct{}
	last string
}

func (d *distinct) add(id string) {
	if id != d.last {
		d.last = strings.Clone(id)
		d.all[d.last] = struct{}{}
	}
}

func (d *distinct) addParquet(data []byte) {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(file.Root().Columns()) == 0 || !slices.Contains(owners, file.Root().Columns()[0].Name()) {
		return
	}
	values := make([]parquet.Value, 1024)
	for _, group := range file.RowGroups() {
		column := parquet.NewColumnChunkValueReader(group.ColumnChunks()[0])
		for more := true; more; {
			n, err := column.ReadValues(values)
			more = err == nil
			for i, value := range values[:n] {
				if i == 0 || !parquet.Equal(value, values[i-1]) {
					d.add(value.String())
				}
			}
		}
		_ = column.Close() // it only read
	}
}

func (d *distinct) addJSONL(data []byte) {
	for line := range bytes.Lines(data) {
		gjson.ParseBytes(line).ForEach(func(key, value gjson.Result) bool {
			if slices.Contains(owners, key.Str) {
				d.add(value.Raw)
			}
			return false
		})
	}
}

func (d *distinct) addCSV(data []byte) {
	rows := csv.NewReader(bytes.NewReader(data))
	rows.ReuseRecord = true
	if header, err := rows.Read(); err != nil || !slices.Contains(owners, header[0]) {
		return
	}
	for row, err := rows.Read(); err == nil; row, err = rows.Read() {
		d.add(row[0])
	}
}
