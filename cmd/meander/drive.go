package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/coordinator"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
	"github.com/meander/meander/worker"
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
		Name: "local", Category: clusterCategory, DisableDefaultText: true,
		Usage: "compute in this process, whatever --nats says",
	},
	&cli.DurationFlag{
		Name: "lease", EnvVars: []string{"MEANDER_LEASE"}, Value: queue.DefaultLease, Category: clusterCategory,
		Action: within("lease", queue.MinLease, time.Hour),
		Usage:  "count a worker as lost after this `TIME` of silence; holds for the whole queue",
	},
})

// onCluster reports whether other processes do the computing.
func onCluster(c *cli.Context) bool { return c.String("nats") != "" && !c.Bool("local") }

// driver drives runs on the queue that the flags ask for.
type driver struct {
	c *cli.Context
	// ctx ends at --timeout.
	ctx    context.Context
	cancel func()
	queue  func() (*queue.Queue, error)
}

// newDriver connects to --nats, so that a wrong one is known before any work, or
// else lets the embedded server start while the caller goes on.
func newDriver(c *cli.Context) (*driver, error) {
	d := &driver{c: c, ctx: c.Context, cancel: func() {}}
	if timeout := c.Duration("timeout"); timeout > 0 {
		d.ctx, d.cancel = context.WithTimeoutCause(c.Context, timeout, fmt.Errorf("the --timeout of %s has passed", timeout))
	}
	d.queue = sync.OnceValues(func() (*queue.Queue, error) {
		if !onCluster(c) {
			return queue.Embed(d.ctx, slog.Default())
		}
		config := natsConfig(c, connectPatience)
		config.Lease = c.Duration("lease")
		return queue.Connect(d.ctx, config, slog.Default())
	})
	if !onCluster(c) {
		go d.queue() //nolint:errcheck // drive gets the same error
	} else if _, err := d.queue(); err != nil {
		d.cancel()
		return nil, err
	}
	return d, nil
}

func (d *driver) close() {
	if q, err := d.queue(); err == nil {
		q.Close()
	}
	d.cancel()
}

// explain gives the reason for an error that only says that its context ended.
func (d *driver) explain(err error) error {
	if err != nil && d.ctx.Err() != nil {
		return context.Cause(d.ctx)
	}
	return err
}

// drive is coordinator.Drive, with the flags' options and, unless the run is on a
// cluster, a worker of its own.
func (d *driver) drive(run *shard.Run, options coordinator.Options) error {
	q, err := d.queue()
	if err != nil {
		return d.explain(err)
	}
	progress := newProgress(d.c)
	defer progress.end()
	options.MaxAttempts, options.Patience = d.c.Int("max-attempts"), 2*d.c.Duration("lease")
	options.Log, options.Progress = slog.Default(), progress.show

	group, ctx := errgroup.WithContext(d.ctx)
	working, stopWorker := context.WithCancel(ctx)
	group.Go(func() error {
		defer stopWorker()
		return coordinator.Drive(ctx, run, q, options)
	})
	if !onCluster(d.c) {
		own := workerOptions(d.c, run.Store)
		own.Alone, own.Log = true, slog.New(slog.DiscardHandler) // the coordinator tells it all
		group.Go(func() error { return worker.Run(working, q, own) })
	}
	return d.explain(group.Wait())
}

// completeRun drives a run that has no report, until every shard is valid.
func completeRun(c *cli.Context, run *shard.Run) error {
	d, err := newDriver(c)
	if err != nil {
		return err
	}
	defer d.close()
	err = d.drive(run, coordinator.Options{Report: coordinator.Unreported{Run: run}})
	if errors.Is(err, coordinator.ErrIncomplete) {
		err = fmt.Errorf("%w; see meander status %s", err, shellescape.Quote(run.Name))
	}
	return err
}
