package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/reducer"
	"github.com/meander/meander/shard"
)

// usage is what a process took, and printed.
type usage struct {
	wall, cpu float64 // seconds
	peak      float64 // MiB resident, mapped files included
	out, log  string
}

func (b *bench) exec(program string, args ...string) usage {
	var out, log bytes.Buffer
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	// On Linux a child's peak starts from its parent's, so ours is reset.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	began := time.Now()
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s: %w\n%s%s", cmd, err, &out, &log))
	}
	wall, state := time.Since(began), cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak /= 1 << 10
	}
	return usage{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak, out.String(), log.String()}
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// number returns the first group of a pattern's first match.
func number(pattern, text string) float64 {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		check(fmt.Errorf("no %q in:\n%s", pattern, text))
	}
	return must(strconv.ParseFloat(match[1], 64))
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// sharedFile returns the path of a file in the shared folder, and whether it is there.
func (b *bench) sharedFile(name string) (string, bool) {
	path := filepath.Join(b.shared, name)
	_, err := os.Stat(path)
	return path, err == nil
}

// generated returns the folder of a synthetic data set, which it makes once.
func (b *bench) generated(users, items, interactions int, more ...string) string {
	args := append(strings.Fields(fmt.Sprintf("--users %d --items %d --interactions %d", users, items, interactions)), more...)
	dir := b.path("data" + strings.Join(args, ""))
	if _, err := os.Stat(dir); err != nil {
		b.exec(b.binary, append([]string{"generate", "--out", dir}, args...)...)
		syscall.Sync() // so that no measurement pays for writing it
	}
	return dir
}

// sweep writes a sweep file for one data set. protocol holds further keys of
// the data set, and rest the rest of the file.
func (b *bench) sweep(data, protocol, rest string) string {
	file := must(os.CreateTemp(b.scratch, "sweep*.yaml"))
	must(fmt.Fprintf(file, "datasets: [{name: data, path: %q, %s}]\n%s\n", data, protocol, rest))
	check(file.Close())
	return file.Name()
}

// runName is that of the run that [bench.run] leaves in the store.
const runName = "bench"

func (b *bench) store() string { return b.path("runs") }

// meander runs a command on the store.
func (b *bench) meander(args ...string) usage {
	return b.exec(b.binary, append(args, "--store", b.store())...)
}

// run runs a sweep from nothing, as a whole process.
func (b *bench) run(sweep string, more ...string) usage {
	check(os.RemoveAll(b.store()))
	return b.meander(append([]string{"run", sweep, "--run", runName, "--threads", strconv.Itoa(threads)}, more...)...)
}

// bestFigure returns a metric of the last run's best cell, on the test set.
func (b *bench) bestFigure(metric string) float64 {
	run := must(shard.Open(b.ctx, must(store.Open(b.ctx, b.store())), runName))
	return must(reducer.ReadSelection(b.ctx, run)).Choices[0].Picks[0].Figures[shard.Test][metric].Mean
}

// wall returns a measurement of a sweep's seconds.
func (b *bench) wall(sweep string) func() float64 {
	return func() float64 { return b.run(sweep).wall }
}

// goBenchmark returns the output of a package's Go benchmarks.
func (b *bench) goBenchmark(pkg, pattern string) string {
	return b.exec("go", "test", pkg, "-run", "^$", "-bench", pattern, "-cpu", strconv.Itoa(threads)).out
}
