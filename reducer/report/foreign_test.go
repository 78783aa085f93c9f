package report

import (
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

const everyKindOfFile = `
datasets: [{name: d, path: data, split: {by: random, test: 0.3, validation: 0.2, repeats: 2}}]
models:
  - {model: trw, walks: 500, seed: [1, 2], beta: [0, 0.5]}
  - {model: rp3beta, normalize: [true, false]}
  - {model: routed, seeking: {model: anp3, engine: exact}, others: {model: popular}}
segments: [{method: iwbuckets}]
diversify: [{method: [none, pct-r], candidates: 30}]
evaluate: {k: [3, 10]}
`

func TestForeignReaders(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "duckdb")
	if exec.Command(testenv.Tool(t, "python3"), "-c", "import pandas, pyarrow, scipy").Run() != nil {
		testenv.Missing(t, "python3 lacks pandas, pyarrow or scipy")
	}
	run, _ := swept(t, "--users 150 --items 120 --interactions 3000", everyKindOfFile)
	for name, test := range map[string]func(*testing.T, string){
		"pyarrow and DuckDB read every file":               everyFileIsRead,
		"the documented query gives the table's precision": documentedQueryAgrees,
		"the edges are the data, and give the same hits":   edgesAreTheData,
		"the groups are those of the shards":               groupsAreThoseOfTheShards,
	} {
		t.Run(name, func(t *testing.T) { test(t, run) })
	}
}

func query(t *testing.T, run, sql string) string {
	t.Helper()
	return output(t, run, "duckdb", "-csv", "-noheader", "-c", sql)
}

func everyFileIsRead(t *testing.T, run string) {
	read := output(t, run, "python3", filepath.Join(testenv.Root(t), "reducer/report/testdata/read_run.py"))
	var sql, want strings.Builder
	folders := map[string]bool{}
	_ = fs.WalkDir(os.DirFS(run), ".", func(name string, _ fs.DirEntry, _ error) error {
		rows := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\d+)$`).FindStringSubmatch(read)
		switch {
		case rows != nil && path.Ext(name) == ".parquet":
			// The hash makes DuckDB decode every value.
			sql.WriteString("SELECT count(*) FROM '" + name + "' AS t HAVING max(hash(t)) IS NOT NULL;")
			want.WriteString(rows[1] + "\n")
		case rows == nil && (path.Ext(name) == ".parquet" || path.Ext(name) == ".arrow"):
			t.Errorf("pyarrow did not read %s", name)
		}
		folders[path.Dir(name)] = folders[path.Dir(name)] || rows != nil
		return nil
	})
	if got := query(t, run, sql.String()); got != want.String() {
		t.Errorf("DuckDB found\n%s rows, and pyarrow\n%s", got, &want)
	}
	for _, folder := range []string{"snapshots", "models", "shards", "report", "report/edges", "report/groups"} {
		if !folders[folder] {
			t.Errorf("no file of %s was read", folder)
		}
	}
}

func documentedQueryAgrees(t *testing.T, run string) {
	docs := testenv.ReadFile(t, testenv.Root(t), "docs/outputs.md")
	sql := regexp.MustCompile(`duckdb -csv -c "([^"]+)"`).FindStringSubmatch(docs)[1]
	want := map[string]map[string]string{}
	for _, row := range records(t, testenv.ReadFile(t, run, MetricsCSV)) {
		if row["group"] == "all" {
			want[row["cell"]+row["split"]+row["k"]] = row
		}
	}
	got := records(t, output(t, filepath.Join(run, "../.."), "duckdb", "-csv", "-c", sql))
	if len(got) != len(want) {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for _, row := range got {
		own := want[row["cell"]+row["split"]+row["k"]]
		if own["users"] != row["users"] || !(math.Abs(number(own["precision"])-number(row["precision"])) < 1e-12) {
			t.Errorf("got %v, want %v", row, own)
		}
	}
}

func edgesAreTheData(t *testing.T, run string) {
	tests, _ := filepath.Glob(filepath.Join(run, "report/edges/*.test.parquet"))
	if len(tests) != 2 {
		t.Fatalf("the test edges are %v", tests)
	}
	const data = `(SELECT userId, movieId, to_timestamp(timestamp::BIGINT), rating::FLOAT FROM read_csv('../../data/ratings.csv', all_varchar = true))`
	test, train := tests[0], strings.TrimSuffix(tests[0], "test.parquet")+"train.parquet"
	edges := "(FROM '" + train + "' UNION ALL FROM '" + test + "')"
	got := query(t, run, `SELECT count(*) FROM (`+data+` EXCEPT ALL `+edges+`);
		SELECT count(*) FROM (`+edges+` EXCEPT ALL `+data+`);
		SELECT count(*) > 0, bool_and(round(precision * k) = len(list_intersect(items, relevant)))
		FROM 'shards/*.parquet' JOIN (SELECT "user", list(item) AS relevant FROM '`+test+`' GROUP BY ALL) USING ("user")
		WHERE split = 'test' AND cell IN (SELECT cell FROM 'report/metrics.parquet' WHERE fold = 0)`)
	if got != "0\n0\ntrue,true\n" {
		t.Errorf("got %q", got)
	}
}

func groupsAreThoseOfTheShards(t *testing.T, run string) {
	got := query(t, run, `SELECT count(*) > 0, bool_and(s."group" = g."group")
		FROM 'shards/*.parquet' AS s JOIN (SELECT DISTINCT cell, fold FROM 'report/metrics.parquet') USING (cell)
		JOIN 'report/groups/*.parquet' AS g USING (fold, split, "user");
		SELECT bool_and(above) FROM (SELECT min(tendency) FILTER ("group" = 'seeking') > max(tendency) FILTER ("group" = 'others') AS above
		FROM 'report/groups/*.parquet' GROUP BY fold, split)`)
	if got != "true,true\ntrue\n" {
		t.Errorf("got %q", got)
	}
}

// number is NaN for what is not one.
func number(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}
