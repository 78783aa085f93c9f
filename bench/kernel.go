package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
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
		b.kernelOn("the thesis's ML-1M window", ml1m, thesisProtocol, 3, true)
		b.kernelOn("all of ML-1M", ml1m, unsplit, 4, true)
	} else {
		b.skip("ML-1M", "the data")
	}
	b.kernelOn("synthetic, 22 M edges", b.generated(160_000, 59_000, 22_000_000), unsplit, 5, false)
}

func (b *bench) kernelOn(name, data, protocol string, target float64, holdNRRW bool) {
	b.run(b.sweep(data, protocol, "models: [{model: trw, walks: 1}]"))
	s := b.openStage()
	defer s.Close()
	measures := []func() float64{b.walker(s, "trw"), b.walker(s, "tfidfrw"), b.walker(s, "nrrw"), loads(s.Graph)}
	c := b.baseline(s.Graph)
	if c != nil {
		measures = append(measures, c)
	}
	ns := b.medians(measures...)

	if c != nil {
		b.faster("trw, "+name, figure{ns[0], "ns/walk"}, "C", ns[4], target)
	} else {
		b.show("trw, "+name+" (no C yardstick)", figure{ns[0], "ns/walk"})
	}
	b.show("  its two random loads alone", figure{ns[3], "ns/walk"})
	b.within("  tfidfrw", figure{ns[1], "ns/walk"}, "trw", ns[0], 1.5)
	if holdNRRW {
		b.within("  nrrw", figure{ns[2], "ns/walk"}, "trw", ns[0], 3)
	} else {
		b.show("  nrrw", figure{ns[2], "ns/walk"})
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
func (b *bench) walker(s *stage.Stage, name string) func() float64 {
	s.Run.Cells = append(s.Run.Cells, sweep.Cell{Model: param.Setting{
		Name: name, Values: param.Values{"engine": "walk", "walks": strconv.Itoa(walks)},
	}})
	newScorer, _, err := s.Scorers(b.ctx, []int{len(s.Run.Cells) - 1}) // with no fit, there is nothing to release
	check(err)
	scorer, users := newScorer(), make([]uint32, timedUsers)
	for n := range users {
		users[n] = uint32(n * s.Graph.Users.Len() / timedUsers)
	}
	histories := s.Graph.Histories(nil, users...)
	return perWalk(func() {
		for block := range slices.Chunk(histories, model.Block) {
			scorer.Score(block, discard{})
		}
	})
}

// loads returns a measurement of the least that a walk asks of memory:
// reading a random edge in each direction. Nothing depends on what is read.
// g must have Narrow.
func loads(g *graph.Graph) func() float64 {
	var random vec.Random
	random.Seed(rng.New("loads", 1))
	at := make([]uint32, 1000, vec.PadLanes(1000))
	return perWalk(func() {
		for range timedUsers * walks / len(at) {
			random.Draw(at, uint32(len(g.Items.Edge)))
			vec.Gather(at, g.Items.Edge, at)
			random.Draw(at, uint32(len(g.Narrow)))
			vec.GatherNarrow(at, g.Narrow, at)
		}
	})
}

// perWalk returns a measurement of a pass over the timed users.
func perWalk(pass func()) func() float64 {
	return func() float64 {
		best := math.Inf(1)
		for range timedPasses {
			began := cpuNanoseconds()
			pass()
			best = min(best, (cpuNanoseconds()-began)/(timedUsers*walks))
		}
		return best
	}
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
