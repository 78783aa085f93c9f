package sweep

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/meander/meander/internal/base/fault"
)

const oneDataset = "datasets: [{name: d, path: d.csv}]\n"

func parse(t *testing.T, text string) *Sweep {
	t.Helper()
	s, err := Parse("/sweeps/nightly.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var grids = map[string][]string{
	"[{model: p3, beta: {from: 0.1, to: 0.35, step: 0.1}}]": {
		"{model: p3, beta: 0.1, engine: exact, forward: 0, recency: 0, strength: 0}",
		"{model: p3, beta: 0.2, engine: exact, forward: 0, recency: 0, strength: 0}",
		"{model: p3, beta: 0.3, engine: exact, forward: 0, recency: 0, strength: 0}",
	},
	"[{model: trw, engine: [exact, walk], walks: [010, 1e3, 1_000]}]": {
		"{model: trw, beta: 0, engine: exact, forward: 0, recency: 0, strength: 0}",
		"{model: trw, beta: 0, engine: walk, forward: 0, recency: 0, seed: 7, strength: 0, walks: 10}",
		"{model: trw, beta: 0, engine: walk, forward: 0, recency: 0, seed: 7, strength: 0, walks: 1000}",
	},
	"[{model: [popular, ease], l2: [1, 2.50]}, popular]": {"{model: popular, half_life: 0}", "{model: ease, l2: 1, recency: 0, strength: 0}", "{model: ease, l2: 2.5, recency: 0, strength: 0}"},
	"{model: random, seed: [9, {from: 1, to: 2}]}":       {"{model: random, seed: 9}", "{model: random, seed: 1}", "{model: random, seed: 2}"},
	"[&a {model: ease, l2: 3}, {<<: *a, l2: 4}]":         {"{model: ease, l2: 3, recency: 0, strength: 0}", "{model: ease, l2: 4, recency: 0, strength: 0}"},
	"[{model: routed, seeking: [popular, random], others: {model: ease, l2: 1}}]": {
		"{model: routed, others: {model: ease, l2: 1, recency: 0, strength: 0}, seeking: {model: popular, half_life: 0}}",
		"{model: routed, others: {model: ease, l2: 1, recency: 0, strength: 0}, seeking: {model: random, seed: 7}}",
	},
}

func TestGrids(t *testing.T) {
	for text, want := range grids {
		s := parse(t, oneDataset+"segments: shannon\nmodels: "+text+"\nseed: 7")
		if diff := cmp.Diff(want, entries("models", models().nodes(s.Models))); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

// refusals has the second line of a sweep whose first has a data set or a model,
// and what is said of it.
var refusals = map[string]string{
	"models:\u00a0[p3]":                        "no-break space",
	"models: [{model: p3, beta: '0, 0.5'}]":    "several values as [1, 2]",
	"evaluate: {select: ndcg@10}":              "write select: {metric: ndcg, k: 10}",
	"modls: [p3]":                              `unknown key "modls" in the sweep; did you mean "models"?`,
	"models: [tfidf]":                          `model cannot be "tfidf"; did you mean "tfidfrw"?`,
	"models: [{mdl: p3}]":                      `unknown key "mdl" in models; did you mean "model"?`,
	"models: [{beta: 1}]":                      `this entry of models needs "model"`,
	"models: [{model: trw, walk: 5}]":          `unknown key "walk" in model trw; did you mean "walks"?`,
	"models: [{model: [p3, ease], alpha: 5}]":  `unknown key "alpha" in model p3, ease`,
	"models: [{model: trw, walks:5}]":          "put a space after the colon",
	"models: [{model: trw, beta: 0,5}]":        "write decimals with a point",
	"models: [{model: trw, walks: 1.5}]":       "walks must be a whole number, but is 1.5",
	"models: [{model: trw, walks: '15'}]":      `walks must be a whole number, but is the quoted text "15"`,
	"models: [{model: p3, walks: 0}]":          "walks is 0, but must be from 1 to",
	"models: [{model: trw, beta: .nan}]":       "beta must be a number",
	"models: [{model: trw, beta: }]":           "beta must be a number, but is empty",
	"models: [{model: trw, beta: []}]":         "beta is empty",
	"models: [{model: p3, beta: 0, beta: 1}]":  `"beta" is given twice`,
	"models: [external]":                       `external needs "path"`,
	"models: [{model: routed, others: p3}]":    `routed needs "seeking"`,
	"models: &m [{model: adaptive, base: *m}]": "too many nested or repeated",
	"models: [p3":                              "this is not valid YAML",

	"models: [{model: routed, others: p3, seeking: p3}]":                               "routed needs to know who seeks diversity",
	"models: [{model: p3, beta: {from: 0, to: 1}}]":                                    `the range of beta needs "step"`,
	"models: [{model: p3, beta: {from: 1, to: 0, step: 0.1}}]":                         "must go upwards",
	"models: [{model: p3, beta: {from: 0, to: 1, step: 0}}]":                           "must go upwards",
	"models: [{model: p3, beta: {from: 0, to: 1, step: 1e-300}}]":                      "more cells than the limit of 50000",
	"models: [{model: trw, walks: {from: 1, to: 300}, seed: {from: 1, to: 300}}]":      "more cells than the limit of 50000",
	"segments: [{method: buckets, buckets: 4}]":                                        "ends is 4, but must be less than buckets",
	"diversify: [{method: optd, candidates: 1000}]":                                    "optd",
	"diversify: [{method: pct-r, lambda: 0.1}]":                                        `unknown key "lambda" in method pct-r`,
	"evaluate: {k: 10001}":                                                             "k is 10001, but must be from 1 to 10000",
	"evaluate: {k: {from: 1, to: 101}}":                                                "k has 101 values",
	"evaluate: {select: {k: 5}}":                                                       "select.k is 5, but must be one of evaluate.k",
	"evaluate: {select: {at_least: {gin: 0.3}}}":                                       `did you mean "gini"?`,
	"output: {lists: maybe}":                                                           "lists must be true or false",
	"datasets: [a/d.csv, b/d.csv]":                                                     `is also called "d"`,
	"datasets: [{name: d}]":                                                            `datasets needs "path"`,
	"datasets: [{path: d, min_user: 5}]":                                               `unknown key "min_user" in datasets; it belongs under filter`,
	"datasets: [{path: d, filter: 5}]":                                                 "filter must be keys with values",
	"datasets: [{path: d, encoding: klingon}]":                                         "is not a known encoding",
	"datasets: [{path: d, split: {test: 1.5}}]":                                        "neither a share",
	"datasets: [{path: d, split: {test: t.csv}}]":                                      "for a file, set by: given",
	"datasets: [{path: d, split: {by: given, test: 0.2}}]":                             "by: given needs test",
	"datasets: [{path: d, split: {by: date}}]":                                         "by: date needs at",
	"datasets: [{path: d, split: {at: 2020-01-01}}]":                                   "set by: date",
	"datasets: [{path: d, split: {by: date, at: 01/02/2020}}]":                         "write it as 2024-01-31",
	"datasets: [{path: d, split: {by: date, at: 2020-01-01, validation: 2020-01-01}}]": "must be earlier",
	"datasets: [{path: d, split: {by: date, at: -7d, validation: -1w}}]":               "must be earlier",
	"datasets: [{path: d, filter: {since: 90d}}]":                                      "-7d",
	"datasets: [{path: d, events: {view: many}}]":                                      "events.view must be a number",
	"datasets: [{path: d, events: {buy: 1}, target: bye}]":                             `did you mean "buy"`,
	"models: [repeat]":                                                                 "add evaluate: {seen: allow}",
	"datasets: [{path: d, split: {by: time, repeats: 2}}]":                             "only by: random has several folds",
	"datasets: [{path: d, split: {by: none, test: 0.2}}]":                              "split.test cannot be combined with by: none",
}

func sweepAround(line string) string {
	switch {
	case strings.HasPrefix(line, "datasets"):
		return "models: [p3]\n" + line
	case strings.HasPrefix(line, "mod"):
		return oneDataset + line
	}
	return oneDataset + line + "\nmodels: [p3]"
}

func TestRefusals(t *testing.T) {
	for line, want := range refusals {
		_, err := Parse("s.yaml", []byte(sweepAround(line)))
		if !errors.Is(err, fault.ErrInput) || !strings.HasPrefix(err.Error(), "s.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", line, err, want)
		}
	}
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/somewhere")
	if got := new(Sweep).Locate("~/data"); got != "/somewhere/data" {
		t.Error(got)
	}
}

func TestTooManyCellsInAll(t *testing.T) {
	_, err := Parse("s.yaml", []byte("datasets: [{path: d, split: {by: random, repeats: 100}}]\nmodels: {model: random, seed: {from: 1, to: 501}}"))
	if err == nil || !strings.Contains(err.Error(), "make 50100 cells") {
		t.Error(err)
	}
}

const everything = `
name: "null"
seed: 3
base: ../data
datasets:
  - name: 2024
    path: "a: b.csv"
    genome: s3://bucket/genome.csv
    columns: {user: 2, item: sku, time: none}
    delimiter: "\t"
    skip_bad_rows: true
    filter: {category: "Bars, Pubs", min_rating: 0, min_user: 5}
    window: {skip: 1}
    split: {by: random, test: 2, validation: .10, repeats: 2}
  - {path: b.csv.gz, delimiter: " ", split: {by: date, at: 2020-01-31T01:00:00+01:00, validation: 1500000000}}
  - {path: e, events: {view: 0.5, buy: 3}, target: buy, filter: {since: -90d}, split: {by: date, at: -7d, validation: -2w}}
  - {path: c, split: {by: given, test: t.csv, validation: v.csv}}
models:
  - {model: nrrw, beta: [0, 0.5]}
  - {model: adaptive, base: trw}
  - {model: external, path: "{dataset}/{split}-{fold}.csv"}
segments: [none, {method: buckets, distance: [euclidean, cosine]}]
diversify: {method: [none, mmr], lambda: 0.25}
evaluate: {k: [20, 5], candidates: all, select: {metric: recall, k: 5, at_least: {gini: 0.0000001}}}
output: {lists: false}
`

func TestAResolvedSweepReadsBackTheSame(t *testing.T) {
	s := parse(t, everything)
	again, err := Parse("/elsewhere/sweep.yaml", s.YAML())
	if diff := cmp.Diff(s, again, cmpopts.IgnoreFields(Dataset{}, "Origin"), cmpopts.IgnoreFields(Sweep{}, "NamedAfter")); err != nil || diff != "" {
		t.Fatalf("%v\n%s\n%s", err, diff, s.YAML())
	}
	b := s.Datasets[1]
	got := []string{s.Locate(b.Path[0]), s.Locate(s.Datasets[0].Genome), b.Name, b.Split.At, b.Split.Validation, s.Evaluate.Distance}
	want := []string{"/data/b.csv.gz", "s3://bucket/genome.csv", "b", "2020-01-31T00:00:00Z", "2017-07-14T02:40:00Z", "cosine"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCells(t *testing.T) {
	cells := parse(t, everything).Cells()
	// Five folds and two diversifiers; adaptive has no cell without a segmentation.
	if want := 5 * (3 + 4 + 4) * 2; len(distinct(slices.Clone(cells), func(c Cell) string { return c.ID })) != want || len(cells) != want {
		t.Fatalf("%d cells, want %d with ids of their own", len(cells), want)
	}
	for _, cell := range cells {
		v := cell.Segment.Values
		if v["distance"] != "cosine" {
			continue
		}
		want := map[bool]string{true: "genome true 0.1", false: "genres false "}[cell.Dataset == "2024"]
		if got := v["features"] + " " + v["tfidf"] + " " + v["threshold"]; got != want {
			t.Fatalf("%s is segmented by %q, want %q", cell.Dataset, got, want)
		}
	}
}

func TestWhatACellsIDDependsOn(t *testing.T) {
	const base = "datasets: [{name: d, path: d.csv, split: {by: random}}]\nmodels: [p3]\n"
	id := parse(t, base).Cells()[0].ID
	// Scripts hold on to ids from one night and one version to the next.
	if id != "a4b999955f31" {
		t.Errorf("the id is now %s", id)
	}
	for edited, same := range map[string]bool{
		strings.Replace(base, "d.csv", "elsewhere.csv", 1):            true,
		strings.Replace(base, "random", "random, repeats: 3", 1):      true,
		strings.Replace(base, "random", "random, test: 0.30", 1):      true,
		strings.Replace(base, "p3", "{model: p3, walks: 9}, ease", 1): true,
		base + "name: other\nevaluate: {k: 5, select: auc}":           true,
		base + "diversify: [none, mmr]":                               true,
		strings.Replace(base, "name: d", "name: e", 1):                false,
		strings.Replace(base, "random", "time", 1):                    false,
		strings.Replace(base, "p3", "{model: p3, beta: 1}", 1):        false,
		base + "seed: 2":                       false,
		base + "evaluate: {candidates: all}":   false,
		base + "evaluate: {distance: pearson}": false,
	} {
		if got := parse(t, edited).Cells()[0].ID == id; got != same {
			t.Errorf("same id: %v for\n%s", got, edited)
		}
	}
}

func TestDiff(t *testing.T) {
	was := parse(t, "datasets: [{name: d, path: d.csv}]\nmodels: [popular, ease]")
	if got := was.Diff(parse(t, "datasets: [{name: d, path: moved.csv}]\nmodels: [popular, ease]")); got != nil {
		t.Errorf("the same sweep differs: %q", got)
	}
	got := was.Diff(parse(t, "datasets: [{name: d, path: d.csv, filter: {min_user: 3}}]\nmodels: {model: ease, l2: [250, 1, 2]}\nevaluate: {candidates: all}"))
	if diff := cmp.Diff([]string{
		"datasets[1].filter.min_user was not set, and is now 3",
		"models now has {model: ease, l2: 1, recency: 0, strength: 0} and 1 more",
		"models no longer has {model: popular, half_life: 0}",
		"evaluate.candidates was train, and is now all",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADataPathIsASweep(t *testing.T) {
	path := filepath.Join(t.TempDir(), "orders #2.5.csv.gz")
	if _, err := Load(path); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if s.Name != "orders #2.5" || s.Locate(s.Datasets[0].Path[0]) != path || len(s.Cells()) != 6 {
		t.Errorf("%s", s.YAML())
	}
}

// FuzzParse holds that any text is either refused as wrong input, or gives a
// sweep that is the same when written and read again.
func FuzzParse(f *testing.F) {
	f.Add(everything)
	for text := range grids {
		f.Add(oneDataset + "segments: shannon\nmodels: " + text)
	}
	for line := range refusals {
		f.Add(sweepAround(line))
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("s.yaml", []byte(text))
		if err != nil {
			if !errors.Is(err, fault.ErrInput) {
				t.Fatal(err)
			}
			return
		}
		if len(s.Models) > 200 {
			return // slow, and no different
		}
		again, err := Parse("other.yaml", s.YAML())
		if err != nil {
			t.Fatalf("%v in\n%s", err, s.YAML())
		}
		if diff := s.Diff(again); diff != nil || s.Digest() != again.Digest() {
			t.Fatalf("%q in\n%s", diff, s.YAML())
		}
	})
}

func TestAHugeListIsRefusedBeforeItIsParsed(t *testing.T) {
	_, err := Parse("big.yaml", []byte("datasets: d\nmodels: ["+strings.Repeat("p3,", maxValues)+"]"))
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "limit of 1000000 values") {
		t.Errorf("got %v", err)
	}
}
