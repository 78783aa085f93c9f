package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
)

// estimateFactor is how far plan's estimates may be from what happens, either way.
const estimateFactor = 3

// estimates holds plan to what a run then takes: for every model on a small and a
// large data set, and for what else makes a sweep costly.
func (b *bench) estimates() {
	small, large := b.generated(3_000, 2_000, 150_000), b.generated(50_000, 10_000, 2_500_000)
	for _, def := range registry.Models {
		if len(def.Parts) > 0 || slices.ContainsFunc(def.Params, func(p param.Spec) bool { return p.Kind == param.Path }) || def.Name == "repeat" {
			continue // they are among the sweeps below
		}
		for n, data := range []string{small, large} {
			b.estimate(def.Name+[]string{", small", ", large"}[n], b.sweep(data, "", "models: ["+def.Name+"]"))
		}
	}
	lists := b.path("external.parquet")
	b.run(b.sweep(large, "", "models: [rp3beta]\nevaluate: {k: 100}"))
	b.meander("export", runName, "--as-evaluated", "--out", lists)
	for _, c := range [][4]string{
		{"external", large, "", fmt.Sprintf("models: [{model: external, path: %q}]", lists)},
		{"repeat", large, "split: {by: date, at: 2018-01-01}", "models: [repeat]\nevaluate: {seen: allow}"},
		{"routed and adaptive", large, "", segments + "models: [{model: routed, seeking: anp3, others: itemknn}, {model: adaptive, base: trw}]"},
		{"blend", large, "", "models: [{model: blend, parts: [rp3beta, svd]}]"},
		{"popular on a million users", b.generated(1_000_000, 50_000, 5_000_000), "", "models: [popular]"},
		{"ten folds with validation", large, "split: {by: random, repeats: 10, validation: 0.1}", "models: [popular]"},
		{"seven segmentations", large, "", "models: [popular]\nsegments: [{method: [buckets, iwbuckets], distance: [euclidean, jaccard, cosine]}, {method: shannon}]"},
		{"four diversifiers", large, "", "models: [rp3beta]\ndiversify: [{method: [pct-r, swap, greedy, mmr]}]"},
		{"44 cells without lists", large, "", "models: [{model: [trw, nrrw, tfidfrw, anp3], beta: {from: 0, to: 1, step: 0.1}}]\noutput: {lists: false}"},
		{"50,000 cells", b.generated(100, 100, 2_000), "", "models: [{model: p3, beta: {from: 0.00002, to: 1, step: 0.00002}}]"},
	} {
		b.estimate(c[0], b.sweep(c[1], c[2], c[3]))
	}
}

func (b *bench) estimate(what, sweep string) {
	if !b.wanted(what) {
		return
	}
	var summary plan.Summary
	check(json.Unmarshal([]byte(b.meander("plan", sweep, "--json", "--threads", fmt.Sprint(threads)).out), &summary))
	e, run := summary.Estimate, b.run(sweep)
	b.near(what+": core time", figure{run.cpu, "s"}, e.CoreSeconds)
	b.near("  memory", figure{run.peak, "MiB"}, float64(max(e.CoordinatorBytes, e.WorkerBytes))/(1<<20))
	b.near("  output", figure{folderBytes(b.store()) / 1e6, "MB"}, float64(e.OutputBytes)/1e6)
}

func (b *bench) near(what string, ours figure, estimate float64) {
	off := max(ours.value/estimate, estimate/ours.value)
	b.ratio(what, ours, "estimate", estimate, off, fmt.Sprintf("<= %dx", estimateFactor), off <= estimateFactor)
}

func folderBytes(folder string) (bytes float64) {
	check(filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			bytes += float64(must(entry.Info()).Size())
		}
		return err
	}))
	return bytes
}
