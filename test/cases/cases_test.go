// Package cases holds the binary to figures that were computed elsewhere: by
// a separate implementation of the same methods, and by the papers.
package cases

import (
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

type row map[string]string

func (r row) number(column string) float64 {
	x, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func readTable(t *testing.T, path string) (columns []string, rows []row) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%s has %d lines: %v", path, len(records), err)
	}
	for _, record := range records[1:] {
		r := row{}
		for n, column := range records[0] {
			r[column] = record[n]
		}
		rows = append(rows, r)
	}
	return records[0], rows
}

// run runs a sweep, and returns the rows of its metrics.csv and how its process ended.
func run(t *testing.T, sweep string) ([]row, *os.ProcessState) {
	t.Helper()
	store := t.TempDir()
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), "run", sweep, "--store", store, "--run", "case", "--threads", "2")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	_, rows := readTable(t, filepath.Join(store, "case", "report", "metrics.csv"))
	return rows, cmd.ProcessState
}

// find returns the only one of rows that has want's filled values in those columns.
func find(t *testing.T, rows []row, want row, columns []string) row {
	t.Helper()
	matches := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return slices.ContainsFunc(columns, func(c string) bool {
			return want[c] != "" && r[c] != want[c] && !(math.Abs(r.number(c)/want.number(c)-1) <= 1e-6)
		})
	})
	if len(matches) != 1 {
		t.Fatalf("%d rows match %v", len(matches), want)
	}
	return matches[0]
}

// tolerances has each column's largest allowed difference, for drawn walks and for all else.
var tolerances = map[string][2]float64{
	"auc": {0.003, 0.002}, "map": {0.003, 0.002},
	"precision": {0.005, 0.002}, "recall": {0.005, 0.002}, "ndcg": {0.005, 0.002}, "gini": {0.005, 0.002}, "ild": {0.005, 0.002},
	"mrr": {0.04, 0.005}, "hit_rate": {0.04, 0.005}, "coverage": {0.04, 0.005},
	"entropy": {0.04, 0.01}, "surprisal": {0.04, 0.01},
}

// tolerance returns the largest allowed difference from a column of a case's row.
func tolerance(name string, want row, column string) float64 {
	switch {
	case column == "users":
		return 0
	case name == "yelp2018": // published figures
		return 0.0005
	case name == "fitted": // another library's, with its own solvers
		return map[string]float64{"ials": 0.005, "slim": 0.003}[want["model"]]
	case want["engine"] == "walk":
		return tolerances[column][0]
	}
	return tolerances[column][1]
}

func TestCasesGiveTheirExpectedRows(t *testing.T) {
	for _, name := range []string{
		"thesis-walks", "uneven-users", "thesis-baselines", "segments-genome", "segments-genres", "anelli-fold0", "direc",
		"modern", "fitted", "yelp2018", "retail",
	} {
		t.Run(name, func(t *testing.T) {
			sweep := testenv.Shared(t, "cases/"+name+".yaml")
			rows, _ := run(t, sweep)
			columns, expected := readTable(t, strings.TrimSuffix(sweep, ".yaml")+".csv")
			split := slices.Index(columns, "users")
			for line, want := range expected {
				got := find(t, rows, want, columns[:split])
				for _, c := range columns[split:] {
					if got[c] != want[c] && !(math.Abs(got.number(c)-want.number(c)) <= tolerance(name, want, c)) {
						t.Errorf("line %d, %s: got %q, want %q", line+2, c, got[c], want[c])
					}
				}
			}
		})
	}
}
