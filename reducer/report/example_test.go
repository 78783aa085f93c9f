package report

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/reducer"
	"github.com/meander/meander/test/testenv"
)

func TestBeyondTheThesis(t *testing.T) {
	t.Parallel()
	folder, example := t.TempDir(), testenv.ReadFile(t, testenv.Root(t), "examples/beyond-thesis.yaml")
	testenv.WriteFile(t, filepath.Join(folder, "sweep.yaml"), strings.ReplaceAll(example, "../data/ml-1m", testenv.Shared(t, "data/ml-1m")))
	output(t, folder, testenv.Binary(t), "run", "sweep.yaml", "--store", "runs", "--run", "r")

	var selection reducer.Selection
	if err := json.Unmarshal([]byte(testenv.ReadFile(t, folder, "runs/r", reducer.SelectionFile)), &selection); err != nil {
		t.Fatal(err)
	}
	choice := selection.Choices[0]
	figures := choice.Picks[0].Figures["test"]
	if choice.PickedOn != "validation" || figures["precision"].Mean < 0.13 || figures["gini"].Mean < 0.25 {
		t.Errorf("picked on %s: precision %v and gini %v", choice.PickedOn, figures["precision"].Mean, figures["gini"].Mean)
	}
}
