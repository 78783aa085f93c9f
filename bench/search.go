package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
)

// search runs each search once, since its outcome is always the same and its peer takes minutes.
func (b *bench) search() {
	train, ok := b.sharedFile("data/anelli-ml1m-fold0/train.tsv")
	if !ok {
		b.skip("searches", "the shared data")
		return
	}
	test, _ := b.sharedFile("data/anelli-ml1m-fold0/test.tsv")
	const peerName = "irspack"
	peer := 0.0
	if b.wanted("five") || b.wanted("anelli") || b.wanted("thesis") {
		peer = b.peerSearch(train, test)
	}
	if b.wanted("five") {
		sweep, _ := b.sharedFile("bench/jobs/search.yaml")
		b.timedSearch("five models on Anelli's fold", sweep, peerName, peer, 8)
		b.atLeast("  nDCG@10", figure{b.bestFigure("ndcg"), ""}, 0.342)
	}
	if b.wanted("anelli") {
		b.timedSearch("defaults on Anelli's fold", b.sweep(train, givenSplit(test), "search: {}\nevaluate: {k: 10}"), peerName, peer, 2)
		b.atLeast("  nDCG@10", figure{b.bestFigure("ndcg"), ""}, 0.352)
	}
	if b.wanted("thesis") {
		ml1m, _ := b.sharedFile("data/ml-1m")
		sweep := b.sweep(ml1m, "filter: {min_user: 67}, window: {skip: 15, take: 50}, split: {by: time, test: 0.3}",
			"search: {}\nevaluate: {k: 20, candidates: overlap, select: {metric: precision, at_least: {gini: 0.33}}}")
		b.timedSearch("the thesis's protocol, with a bound on Gini", sweep, peerName, peer, 2)
		b.atLeast("  precision@20", figure{b.bestFigure("precision"), ""}, 0.175)
		b.atLeast("  Gini", figure{b.bestFigure("gini"), ""}, 0.27)
	}
	if b.wanted("yelp") {
		b.yelpSearch()
	}
}

func givenSplit(test string) string { return fmt.Sprintf("split: {by: given, test: %q}", test) }

func (b *bench) yelpSearch() {
	train, _ := b.sharedFile("data/yelp2018/train.txt")
	test, _ := b.sharedFile("data/yelp2018/test.txt")
	ml1m, _ := b.sharedFile("data/ml-1m")
	peers, scipy := map[string][]float64{}, 0.0
	if b.timePeers(ml1m, "yelp-bspm", peers, map[string]bool{}); peers["scipy"] != nil {
		scipy = median(peers["scipy"])
	}
	b.timedSearch("defaults on Yelp2018", b.sweep(train, givenSplit(test), "search: {}"), "scipy bspm", scipy, 1.0/8)
	b.atLeast("  recall@20", figure{b.bestFigure("recall"), ""}, 0.0735)
	b.atLeast("  nDCG@20", figure{b.bestFigure("ndcg"), ""}, 0.0607)
}

// timedSearch holds a search to so many times the speed of a peer, whose seconds are 0 if it is not installed.
func (b *bench) timedSearch(what, sweep, peer string, seconds, speed float64) {
	switch ours := (figure{b.run(sweep).wall, "s"}); {
	case seconds == 0:
		b.show(what+" (no peer)", ours)
	case speed < 1:
		b.within(what, ours, peer, seconds, 1/speed)
	default:
		b.faster(what, ours, peer, seconds, speed)
	}
}

// peerSearch returns the seconds that irspack takes to tune five models, or 0 if it is not installed.
func (b *bench) peerSearch(train, test string) float64 {
	python := cmp.Or(os.Getenv("MEANDER_PYTHON"), "python3")
	if exec.CommandContext(b.ctx, python, "-c", "import irspack, optuna").Run() != nil {
		return 0
	}
	script, _ := b.sharedFile("bench/peer_search.py")
	out := b.exec(python, script, train, test).out
	b.show("irspack's winner, nDCG@10", figure{number(`search irspack \S+ (\S+)`, out), ""})
	return number(`search irspack (\S+)`, out)
}
