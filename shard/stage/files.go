package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/shard"
)

// Files maps each of a run's snapshots the first time that it is asked for. It is
// safe for concurrent use. What it returns must not be touched after Close.
type Files struct {
	Run *shard.Run

	mutex    sync.Mutex
	mapped   map[shard.File]array.Set
	data     [][]byte
	releases []func()
}

// NewFiles returns a run's Files, with none mapped yet.
func NewFiles(run *shard.Run) *Files { return &Files{Run: run, mapped: map[shard.File]array.Set{}} }

// Arrays returns those of a snapshot. One that is missing, or is not the planned
// one, is a fault.ErrDamaged.
func (f *Files) Arrays(ctx context.Context, file shard.File) (array.Set, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if set, ok := f.mapped[file]; ok {
		return set, nil
	}
	key := f.Run.FileKey(file)
	set, data, release, err := open(ctx, f.Run, key, func(found *snapshot.File) bool { return found.Checksum == file.Checksum })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Damagedf("%s is missing", f.Run.Store.Where(key))
	} else if err != nil {
		return nil, err
	}
	f.mapped[file], f.data, f.releases = set, append(f.data, data), append(f.releases, release)
	return set, nil
}

// History returns all the filtered interactions of one of Run.Datasets. Scoring
// needs only their ids, which a [Stage] has.
func (f *Files) History(ctx context.Context, dataset int) (*interaction.History, error) {
	all := array.Set{}
	for _, file := range []shard.File{f.Run.Datasets[dataset].IDs, f.Run.Datasets[dataset].History} {
		set, err := f.Arrays(ctx, file)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, set)
	}
	return interaction.HistoryFromArrays(all), nil
}

// Evict stops what has been read of the files from counting towards this process's memory. They stay valid.
func (f *Files) Evict() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, data := range f.data {
		store.Evict(data)
	}
}

// Close unmaps the files.
func (f *Files) Close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, release := range f.releases {
		release()
	}
	f.data, f.releases = nil, nil
	clear(f.mapped)
}

// OpenFit maps a computed fit's arrays, which live until release is called. One that
// is not in the store gives an error that matches fs.ErrNotExist.
func OpenFit(ctx context.Context, run *shard.Run, id string) (arrays array.Set, release func(), err error) {
	arrays, _, release, err = open(ctx, run, run.FitKey(id), func(found *snapshot.File) bool { return found.Label == id })
	return arrays, release, err
}

func open(ctx context.Context, run *shard.Run, key string, planned func(*snapshot.File) bool) (_ array.Set, data []byte, release func(), err error) {
	var file *snapshot.File
	data, release, err = run.Store.Map(ctx, key, func(data []byte) (err error) {
		if file, err = snapshot.Read(data); err == nil && !planned(file) {
			return fault.Damagedf("it is not the file that this run planned")
		}
		return err
	})
	if err != nil {
		return nil, nil, nil, fmt.Errorf("%s: %w", run.Store.Where(key), err)
	}
	return file.Arrays, data, release, nil
}
