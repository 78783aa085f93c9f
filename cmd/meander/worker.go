package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/job"
	"github.com/meander/meander/shard/queue"
	"github.com/meander/meander/worker"
)

func init() {
	register(&cli.Command{
		Name: "worker", Category: launch, Usage: "compute a cluster's tasks until stopped",
		Description: `Works for every run in its store, one task at a time on all its threads. It waits
out any outage of NATS or the store. On SIGTERM it finishes its task or hands it
back, which does not count as a failure.

Example:
   meander worker --nats nats://queue:4222 --store s3://lab/runs --listen :9090`,
		Flags: append([]cli.Flag{
			storeFlag, threadsFlag,
			&cli.StringFlag{
				Name: "listen", Sources: cli.EnvVars("MEANDER_LISTEN"),
				Usage: "serve /healthz, /readyz and /metrics at this `ADDRESS`, such as :9090",
			},
			&cli.DurationFlag{
				Name: "idle-exit", DefaultText: "never", Action: within("idle-exit", 0, 365*24*time.Hour),
				Usage: "end with exit status 0 after this `TIME` without work",
			},
			&cli.DurationFlag{
				Name: "grace", Value: 20 * time.Second, Action: within("grace", 0, 24*time.Hour),
				Usage: "on SIGTERM, hand the task back if it is not done within this `TIME`",
			},
			logFlag,
		}, natsFlags...),
		Action: work,
	})
}

func work(ctx context.Context, c *cli.Command) error {
	if !onCluster(c) {
		return fault.Inputf("worker needs --nats or MEANDER_NATS; without a cluster, meander run does the work itself")
	}
	runs, err := openStore(ctx, c)
	if err != nil {
		return err
	}
	options := job.WorkerOptions(runs, threads(c))
	options.Grace, options.IdleExit = c.Duration("grace"), c.Duration("idle-exit")
	options.Log = slog.With("worker", options.Name)
	if address := c.String("listen"); address != "" {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("--listen: %w", err) // not wrong input: a port that is taken may come free
		}
		options.Monitor = worker.NewMonitor()
		// It answers through the grace period too, until the process exits.
		go serveHTTP(context.WithoutCancel(ctx), listener, options.Monitor) //nolint:errcheck // it never ends
		options.Log.Info("serving health and metrics", "address", listener.Addr().String())
	}
	q, err := queue.Connect(ctx, natsConfig(c, options.IdleExit), options.Log)
	if ctx.Err() != nil {
		return nil // stopped, as asked
	} else if err != nil {
		return err
	}
	defer q.Close()
	options.Log.Info("waiting for tasks", "store", runs.Where(""), "threads", threads(c), "version", c.Root().Version)
	return worker.Run(ctx, q, options)
}
