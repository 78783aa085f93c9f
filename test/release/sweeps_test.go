package release

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/test/testenv"
)

// everySweep returns a folder with generated data, and the names of the sweeps
// in it. Together they have every model, segmentation, diversifier and split.
func everySweep(t *testing.T) (dir string, names []string) {
	t.Helper()
	dir = filepath.Join(testenv.Copy(t, "test/release/testdata"), "test", "release", "testdata")
	testenv.Run(t, dir, nil, testenv.Binary(t), "generate", "--out", "data", "--users", "200", "--items", "150", "--interactions", "4000", "--genome", "--series")
	testenv.Run(t, dir, nil, testenv.Binary(t), "generate", "--out", "shop", "--layout", "events", "--users", "100", "--items", "80", "--interactions", "3000")
	testenv.Run(t, dir, nil, testenv.Binary(t), "generate", "--out", "sparse", "--users", "500", "--items", "1000", "--interactions", "5000")

	scores, coarse, held := "user,item,score\n", "user,item,rating,time\n", "user,item,rating,time\n"
	for n, line := range strings.Fields(testenv.ReadFile(t, dir, "data", "ratings.csv"))[1:] {
		const lastDigits = len("0000000")
		scores += line[:strings.LastIndex(line, ",")] + "\n" // ratings pass as another system's scores
		if row := fmt.Sprintf("%s%0*d\n", line[:len(line)-lastDigits], lastDigits, 0); n%5 == 0 {
			held += row
		} else {
			coarse += row
		}
	}
	for name, text := range map[string]string{"scores.csv": scores, "coarse.csv": coarse, "held.csv": held, "defaults.yaml": defaultsSweep()} {
		testenv.WriteFile(t, filepath.Join(dir, name), text)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".yaml"))
	}
	return dir, names
}

// defaultsSweep has every model that needs no setting, so that a new one is covered.
func defaultsSweep() string {
	var names []string
	for _, def := range registry.Models {
		needsFile := slices.ContainsFunc(def.Params, func(p param.Spec) bool { return p.Kind == param.Path })
		if len(def.Parts) == 0 && !needsFile && !(model.Spec{Definition: def}).AllNeeds().Repeats {
			names = append(names, def.Name)
		}
	}
	return "datasets: [{path: data}]\nmodels: [" + strings.Join(names, ", ") + "]\n"
}
