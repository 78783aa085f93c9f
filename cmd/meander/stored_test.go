package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

// TestStoredRuns holds this version to the run folders that earlier ones wrote.
// See testdata/stored/make.sh.
func TestStoredRuns(t *testing.T) {
	versions, _ := filepath.Glob("testdata/stored/v*")
	if len(versions) == 0 {
		t.Fatal("there is no stored run")
	}
	for _, version := range versions {
		t.Run(filepath.Base(version), func(t *testing.T) { useStoredRun(t, version) })
	}
}

func useStoredRun(t *testing.T, version string) {
	runs := t.TempDir()
	for _, name := range []string{"stored", "untouched"} {
		if err := os.CopyFS(filepath.Join(runs, name), os.DirFS(filepath.Join(version, "stored"))); err != nil {
			t.Fatal(err)
		}
	}
	meander := func(args string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "meander", append(strings.Fields(args), "--store", ".")...)
		cmd.Dir = runs
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("meander %s: %v\n%s", args, err, out)
		}
		return string(out)
	}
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
	if testenv.ReadFile(t, runs, "best.csv") != testenv.ReadFile(t, version, "best.csv") {
		t.Error("the exported lists are not the stored ones")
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
	if err := json.Unmarshal([]byte(testenv.ReadFile(t, version, "stored/run.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	if manifest.Results == shard.ResultsVersion { // else the rerun is meant to change bits
		meander(sameFigures)
	}

	meander("export stored --cell best --out refitted.csv")
	if lists := testenv.ReadFile(t, runs, "refitted.csv"); strings.Count(lists, "\n") < 100 || lists == testenv.ReadFile(t, version, "best.csv") {
		t.Errorf("the refitted lists are\n%s", lists)
	}
}
