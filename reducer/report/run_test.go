package report

import (
	"encoding/csv"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

// output runs a program in a folder, and returns what it prints.
func output(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	var problems strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = folder, &problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, &problems)
	}
	return string(out)
}

// swept runs a sweep on synthetic data in data, and returns the run's folder and
// what the terminal showed.
func swept(t *testing.T, generate, sweep string) (run, shown string) {
	t.Helper()
	folder, meander := t.TempDir(), testenv.Binary(t)
	output(t, folder, meander, strings.Fields("generate --out data "+generate)...)
	testenv.WriteFile(t, filepath.Join(folder, "sweep.yaml"), sweep)
	shown = output(t, folder, meander, "run", "sweep.yaml", "--store", "runs", "--run", "outputs", "--shards", "2")
	return filepath.Join(folder, "runs", "outputs"), shown
}

// records parses CSV into a map for each row.
func records(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("no rows in %q: %v", text, err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for n, name := range lines[0] {
			row[name] = line[n]
		}
		rows = append(rows, row)
	}
	return rows
}
