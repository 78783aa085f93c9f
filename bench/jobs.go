package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// peerJobs are whole runs on ML-1M and Yelp2018, with how many times faster than the fastest peer each must be.
var peerJobs = []struct {
	name   string
	target float64
}{
	{"exact", 6}, {"exact-grid", 6}, {"rp3beta", 4}, {"itemknn", 4}, {"userknn", 8}, {"ease", 3}, {"bprmf", 3.5}, {"ials", 2}, {"slim", 8},
	{"yelp-rp3beta", 4}, {"yelp-itemknn", 4}, {"yelp-userknn", 15}, {"yelp-bprmf", 3}, {"yelp-ials", 2}, {"yelp-gfcf", 5}, {"yelp-bspm", 5},
}

// slowPeer is the seconds of timing peers from which one round is enough for them.
const slowPeer = 15

func (b *bench) jobs() {
	ml1m, ok := b.sharedFile("data/ml-1m")
	if !ok {
		b.skip("whole jobs", "ML-1M")
		return
	}
	absent := map[string]bool{}
	for _, job := range peerJobs {
		if !b.wanted(job.name) {
			continue
		}
		sweep, _ := b.sharedFile("bench/jobs/" + job.name + ".yaml")
		peers, took := map[string][]float64{}, time.Duration(0)
		ours := b.medians(func() float64 {
			if began := time.Now(); took.Seconds() < slowPeer {
				b.timePeers(ml1m, job.name, peers, absent)
				took = time.Since(began)
			}
			return b.run(sweep).wall
		})[0]
		if len(peers) == 0 {
			b.show(job.name+" (no peer)", figure{ours, "s"})
			continue
		}
		fastest := slices.MinFunc(slices.Collect(maps.Keys(peers)), func(x, y string) int {
			return cmp.Compare(median(peers[x]), median(peers[y]))
		})
		b.faster(job.name, figure{ours, "s"}, fastest, median(peers[fastest]), job.target)
		if job.name == "yelp-gfcf" {
			b.ssmJob(fastest, median(peers[fastest]))
		}
	}
	if b.wanted("walks") {
		b.walksJob()
	}
	if len(absent) > 0 {
		fmt.Println("Not installed:", strings.Join(slices.Sorted(maps.Keys(absent)), ", "))
	}
}

// timePeers adds each installed peer's seconds for a job to peers, and the others to absent.
func (b *bench) timePeers(data, job string, peers map[string][]float64, absent map[string]bool) {
	python := cmp.Or(os.Getenv("MEANDER_PYTHON"), "python3")
	if exec.CommandContext(b.ctx, python, "-c", "import numpy, pandas, scipy, threadpoolctl").Run() != nil {
		absent["numpy, pandas, scipy or threadpoolctl"] = true
		return
	}
	script, _ := b.sharedFile("bench/peers.py")
	result := b.exec(python, script, data, job)
	for text := range strings.Lines(result.out) {
		if fields := strings.Fields(text); len(fields) == 4 && fields[0] == job {
			peers[fields[1]] = append(peers[fields[1]], must(strconv.ParseFloat(fields[2], 64)))
		}
	}
	for text := range strings.Lines(result.log) {
		if strings.Contains(text, "is not installed") {
			absent[strings.Fields(text)[1]] = true
		}
	}
}

// ssmJob holds ssm on Yelp2018 to its recall, and to the time that a peer takes for gfcf.
func (b *bench) ssmJob(peer string, seconds float64) {
	train, _ := b.sharedFile("data/yelp2018/train.txt")
	test, _ := b.sharedFile("data/yelp2018/test.txt")
	run := b.run(b.sweep(train, fmt.Sprintf("split: {by: given, test: %q}", test), "models: [{model: ssm, factors: 256}]"))
	b.faster("yelp-ssm, 256 factors", figure{run.wall, "s"}, peer+" gfcf", seconds, 1)
	b.atLeast("  recall@20", figure{b.bestFigure("recall"), ""}, 0.071)
	b.atMost("  memory", figure{run.peak, "MiB"}, 2<<10)
}

// walksJob holds all the CPU time of a job of eight seeds to the C kernel's alone.
func (b *bench) walksJob() {
	const what, seeds = "walks, CPU time of the whole job", 8
	sweep, _ := b.sharedFile("bench/jobs/walks.yaml")
	var users float64
	m := b.medians(
		func() float64 { return b.run(sweep).cpu },
		func() (ns float64) {
			ns, users = b.lastBaseline()
			return ns
		})
	if ours := (figure{m[0] * 1e9 / (seeds * walks * users), "ns/walk"}); m[1] > 0 {
		b.faster(what, ours, "C", m[1], 4.5)
	} else {
		b.show(what+" (no C yardstick)", ours)
	}
}
