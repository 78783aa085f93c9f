package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

func (b *bench) cluster() {
	b.atLeast("10,000 shards, 200 idle workers", figure{number(`([\d.]+) shards/s`, b.goBenchmark("./coordinator", "Throughput")), "shards/s"}, 5000)

	small := b.generated(20_000, 2_000, 200_000)
	b.run(b.sweep(small, jobProtocol, "models: [{model: popular}]"), "--shards", "10000")
	b.show("status of 10,000 shards", figure{b.meander("status", runName).wall, "s"})
	b.show("report of 10,000 shards", figure{b.meander("report", runName).wall, "s"})

	nats := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: b.path("nats"), NoSigs: true,
	}))
	nats.Start()
	defer nats.Shutdown()

	data := b.generated(30_000, 10_000, 3_000_000)
	for _, job := range [][3]string{
		{"walks", data, "models: [{model: trw, walks: 800000}]"},
		{"one slim fit", b.generated(100_000, 30_000, 10_000_000), "models: [slim]"},
	} {
		long := b.sweep(job[1], jobProtocol, job[2])
		on := func(workers int) func() float64 {
			return func() float64 {
				seconds, _ := b.onWorkers(nats.ClientURL(), long, workers, 1)
				return seconds
			}
		}
		s := b.medians(on(2), on(1))
		b.faster("two one-thread workers, "+job[0], figure{s[0], "s"}, "one", s[1], 1.8)
	}

	grid := b.sweep(data, jobProtocol, "models: [{model: [trw, nrrw, tfidfrw], beta: {from: 0, to: 1, step: 0.01}}]")
	if _, own := b.onWorkers(nats.ClientURL(), grid, 1, threads); own > 0 {
		b.atMost("a worker's own memory on 303 cells", figure{own, "MiB"}, 256)
	} else {
		b.skip("a worker's own memory", "/proc")
	}
}

// onWorkers runs a sweep on separate workers. It returns the run's seconds, and
// the most MiB that a worker had beside mapped files, or 0 where unknown.
func (b *bench) onWorkers(url, sweep string, workers, threads int) (seconds, own float64) {
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	var running sync.WaitGroup
	peaks := make([]float64, workers)
	for n := range workers {
		worker := exec.CommandContext(ctx, b.binary, "worker", "--nats", url, "--store", b.store(), "--threads", strconv.Itoa(threads))
		check(worker.Start())
		running.Go(func() { _ = worker.Wait() }) // it is killed once the run is over
		running.Go(func() { peaks[n] = peakOwnMemory(worker.Process.Pid) })
	}
	seconds = b.run(sweep, "--nats", url).wall
	stop()
	running.Wait()
	return seconds, slices.Max(peaks)
}

// peakOwnMemory samples a process until it ends.
func peakOwnMemory(pid int) (mebibytes float64) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if err != nil {
			return mebibytes
		}
		// A process that is ending no longer has the line, so one is added.
		mebibytes = max(mebibytes, number(`RssAnon:\s*(\d+)`, string(status)+"RssAnon: 0")/(1<<10))
	}
}
