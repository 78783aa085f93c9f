package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

// TestStoredRuns holds this version to the run folders that earlier ones wrote.
// See testdata/stored/make.sh.
func TestStoredRuns(t *testing.T) {
	for folder, lists := range map[string]string{"stored": "best.csv", "search": "search.csv"} {
		for _, run := range storedRuns(t, folder) {
			t.Run(filepath.Base(filepath.Dir(run))+"-"+folder, func(t *testing.T) {
				useStoredRun(t, run, testenv.ReadFile(t, filepath.Dir(run), lists))
			})
		}
	}
}

// A search's rounds are only in its manifest, from which its report is written again.
func TestStoredSearchesKeepTheirTrialsAndWinner(t *testing.T) {
	for _, run := range storedRuns(t, "search") {
		runs, meander := copyRun(t, run)
		for _, file := range []string{"trials.parquet", "best.yaml"} {
			if err := os.Remove(filepath.Join(runs, "stored/report", file)); err != nil {
				t.Fatal(err)
			}
		}
		meander("report stored")
		trials, winner := readSearchReport(t, run)
		if again, same := readSearchReport(t, filepath.Join(runs, "stored")); again != trials || same != winner {
			t.Errorf("%s had %d trials and the winner %s, and now has %d and %s", run, trials, winner, again, same)
		}
		if status := meander("status stored"); !strings.Contains(status, fmt.Sprintf(" %d trials in ", trials)) {
			t.Errorf("%s has %d trials, and status says %s", run, trials, status)
		}
	}
}

// readSearchReport returns the number of rows of trials.parquet, and the id of best.yaml's cell.
func readSearchReport(t *testing.T, run string) (trials int, winner string) {
	t.Helper()
	rows, err := parquet.ReadFile[any](filepath.Join(run, "report/trials.parquet"))
	if err != nil {
		t.Fatal(err)
	}
	best, err := sweep.Load(filepath.Join(run, "report/best.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return len(rows), best.Cells()[0].ID
}

// storedRuns returns the run in a folder of that name, of each version that has one.
func storedRuns(t *testing.T, folder string) []string {
	t.Helper()
	runs, _ := filepath.Glob("testdata/stored/v*/" + folder)
	if len(runs) == 0 {
		t.Fatalf("no version has a folder %s", folder)
	}
	return runs
}

// copyRun returns a store that has a run as both stored and untouched, and a way to give commands there.
func copyRun(t *testing.T, run string) (runs string, meander func(args string) string) {
	t.Helper()
	runs = t.TempDir()
	for _, name := range []string{"stored", "untouched"} {
		if err := os.CopyFS(filepath.Join(runs, name), os.DirFS(run)); err != nil {
			t.Fatal(err)
		}
	}
	return runs, func(args string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "meander", append(strings.Fields(args), "--store", ".")...)
		cmd.Dir = runs
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("meander %s: %v\n%s", args, err, out)
		}
		return string(out)
	}
}

// useStoredRun takes the lists of the run's best cell, as they were evaluated.
func useStoredRun(t *testing.T, run, evaluated string) {
	runs, meander := copyRun(t, run)
	complete := func() {
		t.Helper()
		if status := meander("status stored --json"); !strings.Contains(status, `"state": "complete"`) {
			t.Fatalf("status says %s", status)
		}
	}
	// Columns may be added, so the tables are compared by their figures.
	gates := []string{"compare untouched stored"}
	for _, metric := range []string{"auc", "precision", "ndcg", "surprisal", "ild", "entropy", "gini"} {
		gates = append(gates, metric+"<0", metric+">0")
	}
	sameFigures := strings.Join(gates, " --fail-if ")

	complete()
	meander("export stored --cell best --as-evaluated --out best.csv")
	if testenv.ReadFile(t, runs, "best.csv") != evaluated {
		t.Error("the exported lists are not the stored ones")
	}
	first := strings.Split(strings.Fields(evaluated)[1], ",") // user, rank, item, score
	if list := meander("recommend stored --json --user " + first[0]); !regexp.MustCompile(`"items": \[\s*{\s*"id": "` + first[2] + `"`).MatchString(list) {
		t.Errorf("the list of user %s does not begin with %s: %s", first[0], first[2], list)
	}
	meander("report stored")
	meander(sameFigures)

	for _, lost := range []string{"shards/p000-s0001.parquet", "shards/p001-s0000.parquet", "report"} {
		if err := os.RemoveAll(filepath.Join(runs, "stored", lost)); err != nil {
			t.Fatal(err)
		}
	}
	meander("rerun stored")
	complete()
	var manifest shard.Manifest
	if err := json.Unmarshal([]byte(testenv.ReadFile(t, run, "run.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	if manifest.Results == shard.ResultsVersion { // else the rerun is meant to change bits
		meander(sameFigures)
	}

	meander("export stored --cell best --out refitted.csv")
	if lists := testenv.ReadFile(t, runs, "refitted.csv"); strings.Count(lists, "\n") < 100 || lists == evaluated {
		t.Errorf("the refitted lists are\n%s", lists)
	}
}
