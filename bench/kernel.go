package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// The kernel is timed as the C program times itself: the best of three passes
// over evenly spaced users, in CPU time.
const (
	walks       = 15_000
	timedUsers  = 3_000
	timedPasses = 3
)

const (
	thesisProtocol = "filter: {min_user: 67}, window: {skip: 15, take: 50}, split: {by: time, test: 0.3}"
	jobProtocol    = "split: {by: time, test: 0.2}"
	unsplit        = "split: {by: none}"
)

func (b *bench) kernel() {
	if ml1m, ok := b.sharedFile("data/ml-1m"); ok {
		b.kernelOn("the thesis's ML-1M window", ml1m, thesisProtocol, 5, 2)
		b.kernelOn("all of ML-1M", ml1m, unsplit, 7, 2.5)
	} else {
		b.skip("ML-1M", "the data")
	}
	b.kernelOn("synthetic, 22 M edges", b.generated(160_000, 59_000, 22_000_000), unsplit, 20, 3)
}

// kernelOn holds trw to being target times as fast as the C program, and the other
// kinds of walk to a multiple of trw's time.
func (b *bench) kernelOn(name, data, protocol string, target, nrrwTarget float64) {
	// With forward, the run keeps the order in time.
	b.run(b.sweep(data, protocol, "models: [{model: trw, walks: 1, forward: 6}]"))
	s := b.openStage()
	defer s.Close()
	others := []struct {
		row, model, forward string
		target              float64
	}{{"tfidfrw", "tfidfrw", "0", 1.5}, {"nrrw", "nrrw", "0", nrrwTarget}, {"forward: 6", "trw", "6", 1.5}}
	measures := []func() float64{b.walker(s, "trw", "0")}
	for _, other := range others {
		measures = append(measures, b.walker(s, other.model, other.forward))
	}
	c := b.baseline(s.Graph)
	if c != nil {
		measures = append(measures, c)
	}
	ns := b.medians(measures...)

	if c != nil {
		b.faster("trw, "+name, figure{ns[0], "ns/walk"}, "C", ns[len(ns)-1], target)
	} else {
		b.show("trw, "+name+" (no C yardstick)", figure{ns[0], "ns/walk"})
	}
	for n, other := range others {
		b.within("  "+other.row, figure{ns[1+n], "ns/walk"}, "trw", ns[0], other.target)
	}
}

// openStage maps the graph of the last run, as a worker does.
func (b *bench) openStage() *stage.Stage {
	return must(stage.Open(b.ctx, must(shard.Open(b.ctx, must(store.Open(b.ctx, b.store())), runName)), 0))
}

type discard struct{}

func (discard) User(int, []uint32)    {}
func (discard) Scores(int, []float32) {}
func (discard) Common(int, []float32) {}

// walker returns a measurement of a walk model, from user to scores, in ns a walk.
func (b *bench) walker(s *stage.Stage, name, forward string) func() float64 {
	s.Run.Cells = append(s.Run.Cells, sweep.Cell{Model: param.Setting{
		Name: name, Values: param.Values{"engine": "walk", "walks": strconv.Itoa(walks), "forward": forward},
	}})
	cells, users := []int{len(s.Run.Cells) - 1}, make([]uint32, timedUsers)
	for n := range users {
		users[n] = uint32(n * s.Graph.Users.Len() / timedUsers)
	}
	histories := s.Graph.Histories(nil, users...)
	return func() float64 {
		newScorer, release, err := s.Scorers(b.ctx, cells)
		check(err)
		defer release()
		scorer := newScorer()
		blocks := (timedUsers-1)/model.BlockOf(scorer) + 1 // of one size, as a worker cuts them
		return perWalk(func() {
			for block := range slices.Chunk(histories, (timedUsers-1)/blocks+1) {
				scorer.Score(block, discard{})
			}
		})
	}
}

// perWalk times a pass over the timed users.
func perWalk(pass func()) float64 {
	best := math.Inf(1)
	for range timedPasses {
		began := cpuNanoseconds()
		pass()
		best = min(best, (cpuNanoseconds()-began)/(timedUsers*walks))
	}
	return best
}

func cpuNanoseconds() float64 {
	var used syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return float64(used.Utime.Nano() + used.Stime.Nano())
}

// baseline returns a measurement of the C program on a graph, in ns a walk, or
// nil without the program or a compiler.
func (b *bench) baseline(g *graph.Graph) func() float64 {
	source, ok := b.sharedFile("bench/walk_baseline.c")
	if !ok || !installed("cc") {
		return nil
	}
	program := b.path("walk_baseline")
	b.exec("cc", "-O3", "-march=native", source, "-o", program)

	file := must(os.Create(b.path("edges")))
	edges := bufio.NewWriter(file)
	for user := range uint32(g.Users.Len()) {
		for _, item := range g.Users.Row(user) {
			must(fmt.Fprintln(edges, user, item))
		}
	}
	check(edges.Flush())
	check(file.Sync())
	check(file.Close())
	return func() float64 { return number(`([\d.]+) ns/walk`, b.exec(program, file.Name()).out) }
}

// lastBaseline returns the C program's ns a walk on the last run's graph, or 0
// without it, and how many users that run evaluated.
func (b *bench) lastBaseline() (ns, users float64) {
	s := b.openStage()
	defer s.Close()
	if c := b.baseline(s.Graph); c != nil {
		ns = c()
	}
	return ns, float64(len(s.Holdout.Users))
}
