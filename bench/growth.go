package main

import (
	"fmt"
	"os"
)

const trwJob = "models: [{model: trw}]"

// growth measures each of its long runs once.
func (b *bench) growth() {
	small := b.run(b.sweep(b.generated(48_000, 17_770, 10_000_000), jobProtocol, trwJob))
	b.show("trw, 10 M interactions", figure{small.wall, "s"})
	b.large("25 M interactions", b.generated(162_000, 59_000, 25_000_000), 2<<10)
	netflix := b.generated(480_000, 17_770, 100_000_000)
	big := b.large("100 M interactions", netflix, 6<<10)
	check(os.RemoveAll(netflix))
	b.within("  ten times the users: time", figure{big.wall, "s"}, "10 M", small.wall, 13)
	b.within("  ten times the users: memory", figure{big.peak, "MiB"}, "10 M", small.peak, 13)

	yelp := b.generated(1_900_000, 150_000, 7_000_000, "--layout", "yelp", "--text-bytes", "600")
	size := must(os.Stat(yelp + "/yelp_academic_dataset_review.json")).Size()
	read := b.exec(b.binary, "plan", b.sweep(yelp, jobProtocol, trwJob))
	what := fmt.Sprintf("plan on a %.1f GB Yelp review file", float64(size)/1e9)
	b.show(what, figure{read.wall, "s"})
	b.atMost("  memory", figure{read.peak, "MiB"}, 2<<10)
	check(os.RemoveAll(yelp))
}

// large holds a run from CSV to report to what the C kernel alone would take on as many cores.
func (b *bench) large(name, data string, mebibytes float64) usage {
	ours := b.run(b.sweep(data, jobProtocol, trwJob))
	if ns, users := b.lastBaseline(); ns > 0 {
		b.faster("trw, "+name, figure{ours.wall, "s"}, "C kernel", ns*walks*users/threads/1e9, 3)
	} else {
		b.show("trw, "+name+" (no C yardstick)", figure{ours.wall, "s"})
	}
	b.atMost("  memory", figure{ours.peak, "MiB"}, mebibytes)
	return ours
}
