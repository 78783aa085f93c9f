package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	exactJob = "models: [{model: p3, beta: 0.5}]\n"
	segments = "segments: [{method: iwbuckets}]\n"
)

// variations are timed once each on ML-1M, and have no target.
var variations = [][2]string{
	{"trw, tfidfrw, nrrw and anp3", "models: [{model: [trw, tfidfrw, nrrw, anp3]}]"},
	{"trw with recency", "models: [{model: trw, recency: 3}]"},
	{"nrrw, diverse", "models: [{model: nrrw, variant: diverse}]"},
	{"nrrw, exact", "models: [{model: nrrw, engine: exact}]"},
	{"tfidfrw, exact", "models: [{model: tfidfrw, engine: exact}]"},
	{"popular", "models: [{model: popular}]"},
	{"random", "models: [{model: random}]"},
	{"routed", segments + "models: [{model: routed, seeking: anp3, others: nrrw}]"},
	{"adaptive", segments + "models: [{model: adaptive, base: nrrw}]"},
	{"p3, every segmentation", exactJob + "segments: [{method: [buckets, iwbuckets], distance: [euclidean, jaccard, cosine]}, {method: shannon}]"},
	{"p3, seven diversifiers", exactJob + "diversify: [{method: [pct-r, pct-d, pct-c, ct, swap, greedy, mmr]}]"},
	{"p3, pct-r by Pearson distance", exactJob + "diversify: [{method: pct-r}]\nevaluate: {distance: pearson}"},
}

func (b *bench) features() {
	b.atMost("a zoom over 1,000 candidates", figure{number(`([\d.]+) ns/op`, b.goBenchmark("./explore", "Zoom")) / 1e6, "ms"}, 20)
	ml1m, ok := b.sharedFile("data/ml-1m")
	if !ok {
		b.skip("the rest", "MovieLens")
		return
	}
	ml100k, _ := b.sharedFile("data/ml-100k")
	b.show("run on ML-100K, the six default models", figure{b.medians(b.wall(ml100k))[0], "s"})
	b.show("run on ML-100K, trw", figure{b.medians(b.wall(b.sweep(ml100k, jobProtocol, trwJob)))[0], "s"})
	b.show("memory of trw on ML-1M", figure{b.run(b.sweep(ml1m, jobProtocol, trwJob)).peak, "MiB"})

	sweep := func(rest string) string { return b.sweep(ml1m, jobProtocol, rest) }
	s := b.medians(
		b.wall(sweep("models: [{model: [trw, nrrw, tfidfrw, anp3], beta: {from: 0, to: 1, step: 0.1}}]")), b.wall(sweep(trwJob)),
		b.wall(sweep(exactJob+"diversify: [{method: pct-r, candidates: 100}]")), b.wall(sweep(exactJob)))
	b.within("4 walk models x 11 betas", figure{s[0], "s"}, "one cell", s[1], 8)
	b.within("pct-r over 100 candidates", figure{s[2], "s"}, "exact", s[3], 2)

	lists := b.path("lists.parquet")
	b.meander("export", runName, "--cell", "best", "--as-evaluated", "--out", lists)
	for _, command := range []string{
		"status", "report", "recommend --user 1", "export --cell best --out " + b.path("refitted.parquet"),
	} {
		words := strings.Fields(command)
		b.show(words[0]+" of the exact job", figure{b.meander(append(words, runName)...).wall, "s"})
	}
	for _, v := range append(variations, [2]string{"external", fmt.Sprintf("models: [{model: external, path: %q}]", lists)}) {
		b.show(v[0], figure{b.run(sweep(v[1])).wall, "s"})
	}
	b.shapes()
}

// shapes times every kind of model on graphs that nothing was tuned to.
func (b *bench) shapes() {
	const models = "models: [{model: [trw, nrrw, p3, itemknn, rp3beta, popular]}]"
	for _, name := range []string{"yelp_poi", "yelp2020"} {
		if data, ok := b.sharedFile("data/yelp-interactions/" + name + ".csv"); ok {
			b.show("six models on "+name, figure{b.run(b.sweep(data, "", models)).wall, "s"})
		}
	}
	skewed := b.skewed()
	for _, name := range []string{"trw", "nrrw", "p3", "itemknn", "userknn"} {
		b.show(name+", with a hub item and a 30,000-item user", figure{b.run(b.sweep(skewed, "", "models: ["+name+"]")).wall, "s"})
	}
	thin := b.generated(1_000_000, 50_000, 5_000_000)
	for _, name := range []string{"trw, walks: 1000", "p3", "itemknn", "rp3beta", "popular"} {
		b.show(name+", 1 M users with 5 items each", figure{b.run(b.sweep(thin, "", "models: [{model: "+name+"}]")).wall, "s"})
	}
}

// skewed returns a data set of 20,000 users, with one more item that they all
// have, and one more user who has 30,000 items.
func (b *bench) skewed() string {
	const users, items = 20_000, 40_000
	rows := must(os.ReadFile(filepath.Join(b.generated(users, items, 500_000), "ratings.csv")))
	for user := 1; user <= users; user++ {
		rows = fmt.Appendf(rows, "%d,%d,5.0,1\n", user, items+1)
	}
	for item := 1; item <= 30_000; item++ {
		rows = fmt.Appendf(rows, "%d,%d,5.0,%d\n", users+1, item, item)
	}
	path := b.path("skewed.csv")
	check(os.WriteFile(path, rows, 0o644))
	return path
}
