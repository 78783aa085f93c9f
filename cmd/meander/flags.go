package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/urfave/cli/v3"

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
		Name: "store", Sources: cli.EnvVars("MEANDER_STORE"), DefaultText: defaultStore,
		Usage: "the `STORE` where runs are kept: a folder or s3://bucket/prefix",
	}
	threadsFlag = &cli.IntFlag{
		Name: "threads", Sources: cli.EnvVars("MEANDER_THREADS"), DefaultText: "all available CPUs",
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
	jsonFlag = &cli.BoolFlag{Name: "json", Usage: "print JSON"}
)

// within returns a flag's Action that refuses a value outside [least, most].
func within[T cmp.Ordered](name string, least, most T) func(context.Context, *cli.Command, T) error {
	return func(_ context.Context, _ *cli.Command, value T) error {
		if value < least || value > most {
			return fault.Inputf("--%s is %v, but must be from %v to %v", name, value, least, most)
		}
		return nil
	}
}

// threads returns what --threads asks for. Go's default respects a container's CPU limit.
func threads(c *cli.Command) int { return cmp.Or(c.Int("threads"), runtime.GOMAXPROCS(0)) }

// openStore opens what --store names.
func openStore(ctx context.Context, c *cli.Command) (store.Store, error) {
	return store.Open(ctx, cmp.Or(c.String("store"), defaultStore))
}

// openRun opens a run in --store, by its name or as NAME@latest or NAME@previous.
func openRun(ctx context.Context, c *cli.Command, ref string) (*shard.Run, error) {
	runs, err := openStore(ctx, c)
	if err != nil {
		return nil, err
	}
	run, err := shard.Open(ctx, runs, ref)
	if errors.Is(err, shard.ErrNoRun) {
		err = fmt.Errorf("%w%s", err, runHint(ctx, runs, ref))
	}
	return run, err
}
