package release

import (
	"encoding/csv"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/test/testenv"
)

// TestArm64GivesTheSameMetrics runs the sweeps in testdata natively and under
// emulation. Go fuses multiplications with additions on arm64, and none of our
// amd64 vector code runs there.
func TestArm64GivesTheSameMetrics(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		testenv.Missing(t, "this is not Linux on amd64")
	}
	qemu, native := testenv.Tool(t, "qemu-aarch64"), testenv.Binary(t)
	arm := filepath.Join(unpack(t, "linux", "arm64"), "meander")
	dir, names := everySweep(t)

	seen := map[[2]string]bool{} // column and value
	for _, name := range names {
		sweep := name + ".yaml"
		testenv.Run(t, dir, nil, native, "run", sweep, "--run", name, "--store", "amd64")
		testenv.Run(t, dir, nil, qemu, arm, "run", sweep, "--run", name, "--store", "arm64")
		want := testenv.ReadFile(t, dir, "amd64", name, "report", "metrics.csv")
		if diff := cmp.Diff(want, testenv.ReadFile(t, dir, "arm64", name, "report", "metrics.csv")); diff != "" {
			t.Errorf("%s differs (-amd64 +arm64):\n%.4000s", name, diff)
		}
		rows, err := csv.NewReader(strings.NewReader(want)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows[1:] {
			for n, value := range row {
				seen[[2]string{rows[0][n], value}] = true
			}
		}
	}
	for _, method := range everyMethod() {
		if !seen[method] {
			t.Errorf("no sweep in testdata has the %s %s", method[0], method[1])
		}
	}
}

func everyMethod() (all [][2]string) {
	for _, model := range registry.Models {
		all = append(all, [2]string{"model", model.Name})
	}
	for _, method := range segment.Methods {
		all = append(all, [2]string{"segment_method", method.Name})
	}
	for _, method := range diversify.Methods {
		all = append(all, [2]string{"diversify_method", method.Name})
	}
	return all
}
