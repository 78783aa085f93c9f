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
)

// peerJobs are whole runs on ML-1M, with how many times faster than the fastest peer each must be.
var peerJobs = []struct {
	name   string
	target float64
}{{"exact", 4}, {"exact-grid", 4}, {"rp3beta", 2.5}, {"itemknn", 2.5}, {"userknn", 3}, {"ease", 2}, {"bprmf", 2}}

func (b *bench) jobs() {
	ml1m, ok := b.sharedFile("data/ml-1m")
	if !ok {
		b.skip("whole jobs", "ML-1M")
		return
	}
	absent := map[string]bool{}
	for _, job := range peerJobs {
		sweep, _ := b.sharedFile("bench/jobs/" + job.name + ".yaml")
		peers := map[string][]float64{}
		ours := b.medians(func() float64 {
			b.timePeers(ml1m, job.name, peers, absent)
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
	}
	b.walksJob()
	if len(absent) > 0 {
		fmt.Println("Not installed:", strings.Join(slices.Sorted(maps.Keys(absent)), ", "))
	}
}

// timePeers adds each installed peer's seconds for a job to peers, and the others to absent.
func (b *bench) timePeers(data, job string, peers map[string][]float64, absent map[string]bool) {
	python := cmp.Or(os.Getenv("MEANDER_PYTHON"), "python3")
	if exec.CommandContext(b.ctx, python, "-c", "import numpy, pandas, scipy").Run() != nil {
		absent["numpy, pandas or scipy"] = true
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
		b.faster(what, ours, "C", m[1], 2)
	} else {
		b.show(what+" (no C yardstick)", ours)
	}
}
