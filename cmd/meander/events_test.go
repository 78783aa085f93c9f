package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/test/testenv"
)

// TestEdgeFilesSumTheEventsOnEachSide has one pair on both sides of the split.
func TestEdgeFilesSumTheEventsOnEachSide(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "log.csv"), `user,item,time,type,n,rating
u,a,2024-01-01,view,1,3
u,a,2024-01-02,buy,2,4
u,a,2024-01-09,buy,3,5
u,b,2024-01-03,view,1,2
u,b,2024-01-10,view,1,1
`)
	testenv.WriteFile(t, filepath.Join(dir, "s.yaml"), `
datasets: [{path: log.csv, columns: {event: type, weight: n}, events: {view: 1, buy: 5}, target: buy, split: {by: date, at: -2d}}]
models: [repeat]
evaluate: {seen: allow}`)
	testenv.Run(t, dir, nil, "meander", "run", "s.yaml", "--run", "r")

	type edge struct {
		Item     string    `parquet:"item"`
		Time     time.Time `parquet:"time,timestamp(microsecond)"`
		LastTime time.Time `parquet:"last_time,timestamp(microsecond)"`
		Rating   float32   `parquet:"rating"`
		Weight   float32   `parquet:"weight"`
	}
	day := func(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }
	for part, want := range map[string][]edge{
		"train": {{"a", day(1), day(2), 3, 11}, {"b", day(3), day(3), 2, 1}},
		"test":  {{"a", day(9), day(9), 5, 15}},
	} {
		got, err := parquet.ReadFile[edge](filepath.Join(dir, "runs/r/report/edges/d0-log-f0-test."+part+".parquet"))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", part, err, diff)
		}
	}
}
