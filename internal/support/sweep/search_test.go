package sweep

import (
	"reflect"
	"strings"
	"testing"

	"github.com/meander/meander/internal/science/param"
)

const aSearch = oneDataset + `
models: [rp3beta, {model: [ease, itemknn], l2: {min: 10, max: 5000, log: true}, neighbors: [90, 8], shrink: 3}]
search: {effort: 2, memory: 1500MB}
`

const aBlend = oneDataset + `
models: {model: blend, parts: [ease, {model: p3, beta: [0, 0.5], weight: [-1, 0.5], shortlist: false}]}
`

func TestASearchHasSpacesAndAValidationSet(t *testing.T) {
	s := parse(t, aSearch)
	want := &Search{Effort: 2, Blend: true, Memory: 1_500_000_000, Spaces: []param.Space{
		{Name: "rp3beta", Ranges: map[string]param.Range{}},
		{Name: "ease", Ranges: map[string]param.Range{"l2": {Min: 10, Max: 5000, Log: true}}},
		{Name: "itemknn", Ranges: map[string]param.Range{"neighbors": {Choices: []string{"8", "90"}}, "shrink": {Choices: []string{"3"}}}},
	}}
	if !reflect.DeepEqual(s.Search, want) || len(s.Cells()) > 0 || s.Datasets[0].Split.Validation != "0.2" {
		t.Errorf("got %+v with %d cells and the split %+v", s.Search, len(s.Cells()), s.Datasets[0].Split)
	}
}

func TestEachPartOfABlendIsAGrid(t *testing.T) {
	ids := map[string]bool{}
	for _, cell := range parse(t, aBlend).Cells() {
		ids[cell.ID] = true
	}
	if len(ids) != 4 {
		t.Errorf("got %d cells, want 4", len(ids))
	}
}

func TestSearchesAndBlendsReadBackTheSame(t *testing.T) {
	for _, text := range []string{aSearch, aBlend, oneDataset + "search:"} {
		s := parse(t, text)
		if again := parse(t, string(s.YAML())); again.Digest() != s.Digest() || len(s.Diff(again)) > 0 {
			t.Errorf("%s\nreads back as\n%s", s.YAML(), again.YAML())
		}
	}
}

func TestWrongSearchesAndBlends(t *testing.T) {
	for text, want := range map[string]string{
		"": `needs "models", or search: {}`,
		"models: {model: ease, l2: {min: 1, max: 2}}":                        "only a search takes min and max",
		"search: {}\nmodels: {model: ease, l2: {min: 3, max: 2}}":            "min above its max",
		"search: {}\nmodels: {model: ease, l2: {min: 3}}":                    `needs "max"`,
		"search: {}\nmodels: {model: p3, beta: {min: 0, max: 1, log: true}}": "min must be above 0",
		"search: {}\nmodels: {model: trw, seed: [1, 2]}":                     "a search takes one seed",
		"search: {}\nmodels: blend":                                          "cannot tune blend",
		"search: {memory: 2}":                                                "a size with its unit",
		"search: {effort: 0}":                                                "must be from 0.01 to 100",
		"models: {model: blend, parts: {model: p3, shortlist: false}}":       "no items to score",
		"models: {model: blend, parts: {model: blend, parts: p3}}":           "cannot be a part of a blend",
		"models: {model: blend, parts: p3, candidates: 5}":                   "evaluate.k is 20",
		"models: {model: p3, weight: 2}":                                     `unknown key "weight"`,
	} {
		if _, err := Parse("s.yaml", []byte(oneDataset+text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestASearchMeasuresGivenFilesAsAGridDoes(t *testing.T) {
	const given = "datasets: [{name: d, path: train.csv, split: {by: given, test: test.csv}}]\n"
	if parse(t, given+"search: {}").Measurement("d") != parse(t, given+"models: p3").Measurement("d") {
		t.Error("how the validation set is cut counts as a change to the test figures")
	}
}
