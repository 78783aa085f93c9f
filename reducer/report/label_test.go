package report

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/test/testenv"
)

func TestLabels(t *testing.T) {
	for grid, want := range map[string][]string{
		"models: [{model: [trw, anp3, popular]}]":                           {"", "", ""},
		"models: [{model: trw, engine: exact, beta: [0, 0.5]}]":             {"engine=exact beta=0", "engine=exact beta=0.5"},
		"models: [{model: random, seed: [1, 2]}]":                           {"seed=1", "seed=2"},
		"models: [{model: p3}]\ndiversify: [{method: [none, mmr]}]":         {"", "diversify=mmr"},
		"models: [{model: p3}]\nsegments: [{method: buckets, psi: [1, 2]}]": {"segment=buckets psi=1", "segment=buckets psi=2"},
		"models: [{model: routed, seeking: {model: p3, beta: [0, 1]}, others: {model: p3}}]\nsegments: [{method: shannon}]": {
			"seeking=p3 seeking.beta=0 others=p3", "seeking=p3 seeking.beta=1 others=p3",
		},
	} {
		sw, err := sweep.Load(testenv.WriteFile(t, filepath.Join(t.TempDir(), "s.yaml"), "datasets: [{name: d, path: .}]\n"+grid))
		if err != nil {
			t.Fatal(err)
		}
		cells := sw.Cells()
		labels, got := NewLabels(cells), []string{}
		for n := range cells {
			got = append(got, labels.Cell(&cells[n]))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", grid, diff)
		}
	}
}

func TestASettingsLabelHasWhatTheGridSweepsInABlend(t *testing.T) {
	sw, err := sweep.Parse("s.yaml", []byte("datasets: d\nmodels: {model: blend, parts: [ease, {model: p3, beta: [0, 0.5]}]}"))
	if err != nil {
		t.Fatal(err)
	}
	cells := sw.Cells()
	if got, want := NewLabels(cells).setting(&cells[1]), "parts=2 parts.02.beta=0.5"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
