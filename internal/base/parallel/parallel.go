// Package parallel spreads numbered pieces of work over a fixed set of threads.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Ranges cuts [0, n) into ranges of grain numbers and hands them, in ascending
// order, to whichever of threads goroutines is free. The ranges depend on n and
// grain alone. thread, below threads, names the goroutine, so that do can keep
// scratch space for it.
//
// It stops at the first error or when ctx ends. do runs under [Guard].
func Ranges(ctx context.Context, threads, n, grain int, do func(thread, from, to int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for thread := range max(1, min(threads, (n+grain-1)/grain)) {
		work := func() error {
			for ctx.Err() == nil {
				from := int(next.Add(int64(grain))) - grain
				if from >= n {
					return nil
				}
				if err := do(thread, from, min(from+grain, n)); err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		}
		group.Go(func() error { return Guard(work) })
	}
	return group.Wait()
}

// Guard calls do, and turns a panic or a fault on a mapped file into an error.
func Guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

// Scratch returns a function that gives each of the threads of [Ranges] a value
// of its own, made on first use.
func Scratch[T any](threads int, create func() *T) func(thread int) *T {
	values := make([]*T, max(1, threads))
	return func(thread int) *T {
		if values[thread] == nil {
			values[thread] = create()
		}
		return values[thread]
	}
}
