package cases

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/meander/meander/test/testenv"
)

// table55 is Table 5.5 of Brenner 2015, whose columns are printed to 0.001 or 0.01.
var (
	table55Columns = []string{"auc", "precision", "recall", "entropy", "gini", "surprisal"}
	table55        = map[string][]float64{
		"nrrw":    {0.892, 0.09, 0.12, 5.80, 0.10, 3.85},
		"tfidfrw": {0.883, 0.08, 0.11, 5.27, 0.06, 3.46},
		"anp3":    {0.855, 0.05, 0.07, 7.65, 0.61, 7.65},
		"trw":     {0.882, 0.08, 0.11, 5.06, 0.05, 3.34},
		"p3":      {0.893, 0.09, 0.11, 5.01, 0.04, 3.32},
		"userknn": {0.849, 0.09, 0.12, 5.92, 0.10, 3.97},
		"itemknn": {0.865, 0.08, 0.11, 6.38, 0.16, 4.57},
		"bprmf":   {0.871, 0.07, 0.10, 5.99, 0.11, 4.04},
	}
)

func writeSweep(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sweep.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheExamplesReproduceTable55(t *testing.T) {
	for example, models := range map[string]int{"thesis-ml1m.yaml": 5, "thesis-table-5.5.yaml": 8} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", example))
		if err != nil {
			t.Fatal(err)
		}
		rows, _ := run(t, writeSweep(t, strings.ReplaceAll(string(text), "../data/ml-1m", testenv.Shared(t, "data/ml-1m"))))
		if len(rows) != models {
			t.Errorf("%s has %d rows", example, len(rows))
		}
		for _, got := range rows {
			allowed := []float64{0.003, 0.01, 0.01, 0.04, 0.01, 0.04}
			if got["model"] == "bprmf" { // whose settings the thesis does not give
				allowed = []float64{0.015, 0.01}
			}
			for n, tolerance := range allowed {
				column, want := table55Columns[n], table55[got["model"]][n]
				if got["users"] != "3717" || !(math.Abs(got.number(column)-want) <= tolerance) {
					t.Errorf("%s, %s of %s users: %s is %s, published as %g", example, got["model"], got["users"], column, got[column], want)
				}
			}
		}
	}
}

func TestTheEightModelsRunOnYelpInUnderAGibibyte(t *testing.T) {
	rows, process := run(t, writeSweep(t, fmt.Sprintf(`
datasets: [{name: yelp, path: %q, filter: {min_user: 20}}]
models: [{model: [nrrw, tfidfrw, anp3, trw, p3, userknn, itemknn, bprmf]}]
`, testenv.Shared(t, "data/yelp-interactions/yelp_poi.csv"))))
	peak := process.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" { // which counts KiB
		peak <<= 10
	}
	if len(rows) != len(table55) || peak >= 1<<30 {
		t.Errorf("%d rows, in %d MiB", len(rows), peak>>20)
	}
}
