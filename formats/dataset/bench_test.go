package dataset

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/meander/meander/internal/support/synthetic"
)

// BenchmarkRead reads a million generated rows in each format, on all processors.
func BenchmarkRead(b *testing.B) {
	const count = 1_000_000
	world := must(synthetic.New(synthetic.Shape{Users: 6000, Items: 4000, Interactions: count, Seed: 1}))
	generate := func(name string, options synthetic.Options) string {
		dir := b.TempDir()
		must(0, world.Write(b.Context(), dir, options))
		return string(must(os.ReadFile(filepath.Join(dir, name))))
	}
	csv := generate("ratings.csv", synthetic.Options{})
	_, body, _ := strings.Cut(csv, "\n")
	for _, format := range []struct {
		name string
		text func() string
	}{
		{"csv", func() string { return csv }},
		{"dat", func() string { return strings.NewReplacer(",", "::", ".0", "").Replace(body) }},
		{"quoted", func() string { return `"` + strings.NewReplacer(",", `","`, "\n", "\"\n\"").Replace(csv) + `"` }},
		{"netflix", func() string { return benchNetflix(benchRows(b, csv)) }},
		{"gzip", func() string { return gzipped(csv) }},
		{"zstd", func() string { return zstandard(csv) }},
		{"yelp", func() string {
			return generate("yelp_academic_dataset_review.json", synthetic.Options{Layout: synthetic.Yelp, TextBytes: 500})
		}},
		{"parquet", func() string { return parquetOf(benchRows(b, csv)...) }},
		{"arrow", func() string { return benchArrow(b, benchRows(b, csv)) }},
	} {
		b.Run(format.name, func(b *testing.B) {
			text := format.text()
			source := Source{Path: file(b, text)}
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				same(b, must(Read(b.Context(), source, runtime.GOMAXPROCS(0))).Log.Rows(), count)
			}
		})
	}
}

type benchRow struct {
	User, Item int64
	Rating     float32
	Timestamp  int64
}

func benchRows(b *testing.B, csv string) (rows []benchRow) {
	for _, block := range read(b, Source{Path: file(b, csv)}).Log.Blocks {
		for i := range block.User {
			rows = append(rows, benchRow{int64(block.User[i]), int64(block.Item[i]), block.Rating[i], block.Time[i] / 1e6})
		}
	}
	return rows
}

func benchNetflix(rows []benchRow) string {
	var text bytes.Buffer
	for i, row := range rows {
		if i == 0 || row.User != rows[i-1].User {
			fmt.Fprintf(&text, "%d:\n", row.User)
		}
		fmt.Fprintf(&text, "%d,%v,%s\n", row.Item, row.Rating, time.Unix(row.Timestamp, 0).Format(time.DateOnly))
	}
	return text.String()
}

func benchArrow(b *testing.B, rows []benchRow) string {
	var fields []arrow.Field
	for name := range strings.FieldsSeq("user item rating timestamp") {
		fields = append(fields, arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int64})
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	var records []arrow.RecordBatch
	for chunk := range slices.Chunk(rows, 1<<16) {
		for _, row := range chunk {
			for i, value := range []int64{row.User, row.Item, int64(row.Rating), row.Timestamp} {
				builder.Field(i).(*array.Int64Builder).Append(value)
			}
		}
		records = append(records, builder.NewRecordBatch())
	}
	asFile, _ := arrowOf(b, records...)
	return asFile
}
