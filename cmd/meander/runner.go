package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/job"
	"github.com/meander/meander/shard/queue"
)

// connectPatience lets a server that starts with the coordinator come up.
const connectPatience = 20 * time.Second

// queueFlags are those of every command that drives a run.
var queueFlags = slices.Concat([]cli.Flag{
	&cli.IntFlag{
		Name: "max-attempts", Value: 3, Action: within("max-attempts", 1, 100),
		Usage: "give up on a shard after `N` failures or lost workers",
	},
	&cli.DurationFlag{
		Name: "timeout", DefaultText: "none", Action: within("timeout", 0, 365*24*time.Hour),
		Usage: "stop with exit status 1 after this `TIME`, such as 6h; the run can be resumed",
	},
	logFlag,
}, natsFlags, []cli.Flag{
	&cli.BoolFlag{
		Name: "local", Category: clusterCategory,
		Usage: "compute in this process, whatever --nats says",
	},
	&cli.DurationFlag{
		Name: "lease", Sources: cli.EnvVars("MEANDER_LEASE"), Value: queue.DefaultLease, Category: clusterCategory,
		Action: within("lease", queue.MinLease, time.Hour),
		Usage:  "count a worker as lost after this `TIME` of silence; applies to every run on the queue",
	},
})

// onCluster reports whether other processes do the computing.
func onCluster(c *cli.Command) bool { return c.String("nats") != "" && !c.Bool("local") }

// withRunner does a job as the flags say, within --timeout.
func withRunner[T any](ctx context.Context, c *cli.Command, do func(context.Context, *job.Runner) (T, error)) (T, error) {
	if timeout := c.Duration("timeout"); timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the --timeout of %s has passed", timeout))
		defer cancel()
	}
	progress := newProgress(c)
	defer progress.end()
	options := job.Options{
		Threads: threads(c), Shards: c.Int("shards"), Program: version,
		MaxAttempts: c.Int("max-attempts"), Patience: 2 * c.Duration("lease"),
		Notice: func(text string) { notice(c, "%s", text) }, Progress: progress.show,
	}
	if onCluster(c) {
		options.NATS = new(natsConfig(c, connectPatience))
		options.NATS.Lease = c.Duration("lease")
	}
	runner := job.NewRunner(ctx, options)
	defer runner.Close()
	result, err := do(ctx, runner)
	if err != nil && ctx.Err() != nil { // the error only says that the context ended
		err = context.Cause(ctx)
	}
	return result, err
}
