package main

import (
	"fmt"
	"os"
)

const trwJob = "models: [{model: trw}]"

func (b *bench) growth() {
	b.large("25 M interactions", 1<<10, b.generated(162_000, 59_000, 25_000_000))
	netflix := b.generated(480_000, 17_770, 100_000_000)
	runs := b.large("100 M interactions", 3<<10, b.generated(48_000, 17_770, 10_000_000), netflix)
	check(os.RemoveAll(netflix))
	b.within("  ten times the users: time", figure{runs[1].wall, "s"}, "10 M", runs[0].wall, 13)
	b.within("  ten times the users: memory", figure{runs[1].peak, "MiB"}, "10 M", runs[0].peak, 13)

	wide := "models: [{model: trw, walks: 1000, beta: {from: 0, to: 1, step: 0.004}}]\nevaluate: {k: [5, 10, 20, 50]}\noutput: {lists: false}"
	b.run(b.sweep(b.generated(2_000, 750_000, 1_000_000), "split: {by: random, test: 0.1}", wide))
	b.atMost("the reducer, 251 cells x 4 cutoffs x 750,000 items", figure{b.meander("report", runName).peak, "MiB"}, 512)

	yelp := b.generated(1_900_000, 150_000, 7_000_000, "--layout", "yelp", "--text-bytes", "600")
	size := must(os.Stat(yelp + "/yelp_academic_dataset_review.json")).Size()
	read := b.exec(b.binary, "plan", b.sweep(yelp, jobProtocol, trwJob))
	what := fmt.Sprintf("plan on a %.1f GB Yelp review file", float64(size)/1e9)
	b.show(what, figure{read.wall, "s"})
	b.atMost("  memory", figure{read.peak, "MiB"}, 1<<10)
	check(os.RemoveAll(yelp))
}

// large runs data sets from CSV to report in turn, and returns the median time and the
// highest peak of each. It holds the last to what the C kernel alone would take on as many cores.
func (b *bench) large(name string, mebibytes float64, data ...string) []usage {
	runs := make([]usage, len(data))
	var measures []func() float64
	for n := range data {
		measures = append(measures, func() float64 {
			run := b.run(b.sweep(data[n], jobProtocol, trwJob))
			runs[n].peak = max(runs[n].peak, run.peak)
			return run.wall
		})
	}
	for n, seconds := range b.medians(measures...) {
		runs[n].wall = seconds
	}
	ours := runs[len(runs)-1]
	if ns, users := b.lastBaseline(); ns > 0 {
		b.faster("trw, "+name, figure{ours.wall, "s"}, "C kernel", ns*walks*users/threads/1e9, 14)
	} else {
		b.show("trw, "+name+" (no C yardstick)", figure{ours.wall, "s"})
	}
	b.atMost("  memory", figure{ours.peak, "MiB"}, mebibytes)
	return runs
}
