// Package compute does a worker's tasks: it fits a model or scores a shard, and
// commits the result.
package compute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Engine gives one task at a time all its threads. It keeps the last stage and
// pass open, since the next task is usually of the same.
//
// A panic in a task comes back as an error, and a damaged snapshot or fit as a
// fault.ErrDamaged.
type Engine struct {
	threads int

	mutex sync.Mutex
	stage *stage.Stage
	facts *stageFacts
	pass  *pass
}

// New returns an Engine that computes on that many threads.
func New(threads int) *Engine { return &Engine{threads: threads} }

// Shard scores a shard's users and commits its file.
func (e *Engine) Shard(ctx context.Context, run *shard.Run, s shard.Shard) error {
	return e.onStage(ctx, run, run.Passes[s.Pass].Stage, func() (err error) {
		if e.pass == nil || e.pass.index != s.Pass {
			e.closePass()
			if e.pass, err = e.openPass(ctx, s.Pass); err != nil {
				return err
			}
		}
		defer collectAfter(time.Now())
		return run.Store.Put(ctx, run.ShardKey(s.ID), func(w io.Writer) error {
			return e.pass.write(ctx, w, s)
		})
	})
}

// collectAfter frees what a shard dropped, if it took long enough for that to cost
// nothing. Left to itself, the collector lets the heap grow to twice what the scorers hold.
func collectAfter(began time.Time) {
	if time.Since(began) > time.Second/4 {
		runtime.GC()
	}
}

// Fit computes one of the run's fits and commits its arrays.
func (e *Engine) Fit(ctx context.Context, run *shard.Run, index int, progress func(share float64)) error {
	planned := run.Fits[index]
	return e.onStage(ctx, run, planned.Stage, func() error {
		e.closePass()
		spec, err := e.stage.Spec(planned.Cell)
		if err != nil {
			return err
		}
		fit, found := model.FindFit(spec.AllFits(), planned.Key)
		if !found {
			return fmt.Errorf("this version has no fit %s", planned.Key)
		}
		inputs, err := e.stage.OpenFits(ctx, fit.Inputs)
		if err != nil {
			return err
		}
		defer inputs.Close()
		work := model.Work{Graph: e.stage.Graph, Threads: e.threads, From: planned.From, To: planned.To, Progress: progress}
		for _, input := range fit.Inputs {
			work.Inputs = append(work.Inputs, inputs.Arrays[input.Key])
		}
		arrays, err := fit.Run(ctx, work)
		if errors.Is(err, fault.ErrInput) {
			return uncomputableError{err}
		} else if err != nil {
			return err
		}
		return run.Store.Put(ctx, run.FitKey(planned.ID), func(w io.Writer) error {
			_, err := snapshot.Write(w, planned.ID, arrays)
			return err
		})
	})
}

// uncomputableError is a shard.ErrUncomputable in a model's own words.
type uncomputableError struct{ error }

func (uncomputableError) Is(target error) bool { return target == shard.ErrUncomputable }

// Close unmaps what the engine keeps open. The engine can be used again.
func (e *Engine) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.closeStage()
}

// onStage runs task with a stage open. After a failure nothing stays open, so
// that the next try maps and checks every file afresh.
func (e *Engine) onStage(ctx context.Context, run *shard.Run, index int, task func() error) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	err := parallel.Guard(func() (err error) {
		if s := e.stage; s == nil || s.Run.ID != run.ID || s.Run.Name != run.Name || s.Index != index {
			e.closeStage()
			if e.stage, err = stage.Open(ctx, run, index); err != nil {
				return err
			}
		}
		return task()
	})
	if err != nil {
		e.closeStage()
	}
	return err
}

func (e *Engine) closePass() {
	if e.pass != nil {
		e.pass.release()
		e.pass = nil
	}
}

func (e *Engine) closeStage() {
	e.closePass()
	if e.stage != nil {
		e.stage.Close()
		e.stage, e.facts = nil, nil
	}
}
