package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"github.com/meander/meander/formats/dataset"
)

func (b *bench) reading() {
	csv := b.generated(48_000, 17_770, 10_000_000)
	b.readBesideDuckDB("CSV, 10 M rows", filepath.Join(csv, "ratings.csv"), "* FROM read_csv")
	yelp := b.generated(200_000, 50_000, 1_000_000, "--layout", "yelp", "--text-bytes", "600")
	b.readBesideDuckDB("JSON lines, 1 M Yelp reviews", filepath.Join(yelp, "yelp_academic_dataset_review.json"),
		"user_id, business_id, stars, date FROM read_ndjson")

	formats := regexp.MustCompile(`BenchmarkRead/(\w+)\S*\s+\d+\s+(\d+) ns/op`)
	for _, match := range formats.FindAllStringSubmatch(b.goBenchmark("./formats/dataset", "Read"), -1) {
		b.show("1 M rows as "+match[1], figure{must(strconv.ParseFloat(match[2], 64)) / 1e6, "ms"})
	}
}

// readBesideDuckDB times both from the file to its columns in memory. Ours also
// checksums the file and numbers its ids.
func (b *bench) readBesideDuckDB(what, file, query string) {
	ours := func() float64 {
		runtime.GC()
		began := time.Now()
		must(dataset.Read(b.ctx, dataset.Source{Path: file}, threads))
		return time.Since(began).Seconds()
	}
	if !installed("duckdb") {
		b.show(what+" (no DuckDB)", figure{b.medians(ours)[0], "s"})
		return
	}
	s := b.medians(ours, func() float64 {
		return number(`real ([\d.]+)`, b.exec("duckdb", "-cmd", fmt.Sprint("SET threads = ", threads), "-cmd", ".timer on",
			"-c", fmt.Sprintf("CREATE TABLE t AS SELECT %s('%s')", query, file)).out)
	})
	b.faster(what, figure{s[0], "s"}, "DuckDB", s[1], 1)
}
