package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/urfave/cli/v2"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

const (
	defaultStore = "runs"
	maxThreads   = 4096
)

// The flags that several commands share.
var (
	storeFlag = &cli.StringFlag{
		Name: "store", EnvVars: []string{"MEANDER_STORE"}, DefaultText: defaultStore,
		Usage: "the `STORE` where runs are kept: a folder or s3://bucket/prefix",
	}
	threadsFlag = &cli.IntFlag{
		Name: "threads", EnvVars: []string{"MEANDER_THREADS"}, DefaultText: "all available CPUs",
		Usage:  "compute on `N` threads; the results are the same",
		Action: within("threads", 1, maxThreads),
	}
	shardsFlag = &cli.IntFlag{
		Name: "shards", DefaultText: "chosen by cost",
		Usage:  "cut each pass over the users into `N` shards; the results are the same",
		Action: within("shards", 1, 10_000),
	}
	reuseFlag = &cli.StringFlag{
		Name: "reuse", Usage: "copy the results that `RUN` already has for the same data, and compute only the rest",
	}
	jsonFlag = &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
)

// within returns a flag's Action that refuses a value outside [least, most].
func within[T cmp.Ordered](name string, least, most T) func(*cli.Context, T) error {
	return func(_ *cli.Context, value T) error {
		if value < least || value > most {
			return fault.Inputf("--%s is %v, but must be from %v to %v", name, value, least, most)
		}
		return nil
	}
}

// threads returns what --threads asks for. Go's default respects a container's CPU limit.
func threads(c *cli.Context) int { return cmp.Or(c.Int("threads"), runtime.GOMAXPROCS(0)) }

// openStore opens what --store names.
func openStore(c *cli.Context) (store.Store, error) {
	return store.Open(c.Context, cmp.Or(c.String("store"), defaultStore))
}

// openRun opens a run in --store, by its name or as NAME@latest or NAME@previous.
func openRun(c *cli.Context, ref string) (*shard.Run, error) {
	runs, err := openStore(c)
	if err != nil {
		return nil, err
	}
	run, err := shard.Open(c.Context, runs, ref)
	if errors.Is(err, shard.ErrNoRun) {
		err = fmt.Errorf("%w%s", err, runHint(c, runs, ref))
	}
	return run, err
}
