package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/queue"
)

// keptRuns is how many manifests a worker keeps parsed. Each can be megabytes.
const keptRuns = 8

// runCache holds the runs that were last worked on, the latest first.
type runCache struct {
	store store.Store
	runs  []knownRun
}

type knownRun struct {
	*shard.Run
	tasks map[string]shard.Task
}

// find returns the run and the task that a message means, if they are in this
// worker's store and still wanted. All keys come from the manifest, none from
// the message but the run's name, which the store keeps below its root.
func (c *runCache) find(ctx context.Context, message queue.Task) (*shard.Run, shard.Task, error) {
	known, err := c.open(ctx, message)
	if err == nil {
		err = known.Wanted(ctx)
	}
	if errors.Is(err, shard.ErrNoRun) || errors.Is(err, shard.ErrDeleted) {
		err = fmt.Errorf("the run is not at %s: it was deleted, or this worker has the wrong --store", c.store.Where(message.Run))
	}
	if err != nil {
		return nil, shard.Task{}, err
	}
	task, planned := known.tasks[message.ID]
	if !planned {
		return nil, shard.Task{}, errUnplanned
	}
	return known.Run, task, nil
}

var errUnplanned = errors.New("the run has no such task")

func (c *runCache) open(ctx context.Context, message queue.Task) (knownRun, error) {
	meant := func(run *shard.Run) bool {
		return run.Name == message.Run && run.ID == message.RunID && run.Results == message.Results
	}
	var known knownRun
	if at := slices.IndexFunc(c.runs, func(k knownRun) bool { return meant(k.Run) }); at >= 0 {
		known = c.runs[at]
		c.runs = slices.Delete(c.runs, at, at+1)
	} else {
		run, err := shard.Open(ctx, c.store, message.Run)
		if err != nil {
			return known, err
		}
		if !meant(run) {
			return known, shard.ErrNoRun
		}
		known = knownRun{run, map[string]shard.Task{}}
		for _, task := range run.Tasks() {
			known.tasks[task.ID] = task
		}
	}
	c.runs = slices.Insert(c.runs[:min(len(c.runs), keptRuns-1)], 0, known)
	return known, nil
}
