package plan

import (
	"context"
	"io"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/shard"
)

// SweepFile is where a run keeps its sweep, for people to read and run again.
const SweepFile = "sweep.yaml"

// writers is how many files are written at once. They mostly wait for the disk or S3.
const writers = 8

// Store writes the snapshots and sweep.yaml into run's folder, and completes the
// plan's manifest. It reads nothing of run but its store and name, and can be repeated.
func (p *Plan) Store(ctx context.Context, run *shard.Run) error {
	w := &storer{run: run, stored: map[string]shard.File{}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return run.Store.Put(ctx, run.Key(SweepFile), func(to io.Writer) error {
			_, err := to.Write(p.Manifest.Sweep.YAML())
			return err
		})
	})
	group.Go(func() error {
		err := w.write(ctx, p.arrays)
		for _, f := range p.folds {
			if err == nil && !f.atHand {
				err = f.build(ctx, func(s *staged) error { return w.write(ctx, s.arrays) })
			}
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	p.Manifest.EachFile(func(file *shard.File) {
		if stored, ok := w.stored[file.Key]; ok {
			*file = stored
		}
	})
	return nil
}

type storer struct {
	run    *shard.Run
	stored map[string]shard.File
}

// write stores those of some snapshots that it has not stored yet.
func (w *storer) write(ctx context.Context, snapshots map[string]array.Set) error {
	var mutex sync.Mutex
	written := map[string]shard.File{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for key, arrays := range snapshots {
		if _, done := w.stored[key]; done {
			continue
		}
		group.Go(func() error {
			file := shard.File{Key: key}
			err := w.run.Store.Put(ctx, w.run.Key(key), func(to io.Writer) (err error) {
				file.Checksum, err = snapshot.Write(counted{to, &file.Size}, key, arrays)
				return err
			})
			mutex.Lock()
			defer mutex.Unlock()
			written[key] = file
			return err
		})
	}
	err := group.Wait()
	maps.Copy(w.stored, written)
	return err
}

// counted adds up the bytes that pass through it.
type counted struct {
	io.Writer
	bytes *int64
}

func (c counted) Write(b []byte) (int, error) {
	n, err := c.Writer.Write(b)
	*c.bytes += int64(n)
	return n, err
}
