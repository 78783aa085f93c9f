package sweep

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/meander/meander/test/testenv"
)

func TestSelectNeedsAMeasuredMetric(t *testing.T) {
	for keys, want := range map[string]string{
		"evaluate: {select: ild}":                             "add distance: cosine",
		"evaluate: {select: {at_least: {ild: 0.5}}}":          "add distance: cosine",
		"evaluate: {select: ild, distance: cosine, k: 1}":     "k of 2 or more",
		"evaluate: {select: {at_most: {medoid_weight: 9}}}":   "only diversified lists",
		"evaluate: {select: sequel_diversity}":                "series file",
		"evaluate: {select: auc}\ndiversify: [{method: mmr}]": "{method: none}",
		"evaluate: {select: ild}\ndiversify: [{method: mmr}]": "",
		"evaluate: {select: ild, distance: cosine}":           "",
		"evaluate: {select: auc}":                             "",
	} {
		_, err := Load(testenv.WriteFile(t, filepath.Join(t.TempDir(), "s.yaml"), "datasets: [{path: .}]\nmodels: [{model: p3}]\n"+keys))
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "s.yaml:3")) {
			t.Errorf("%s: got %v, want %q on line 3", keys, err, want)
		}
	}
}
