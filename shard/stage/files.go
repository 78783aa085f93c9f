package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

// OpenFile maps one of a run's snapshots. The arrays live until release is
// called. A snapshot that is missing, or is not the planned one, is a
// fault.ErrDamaged.
func OpenFile(ctx context.Context, run *shard.Run, file shard.File) (arrays array.Set, release func(), err error) {
	arrays, release, err = open(ctx, run, run.Key(file.Key), func(found *snapshot.File) bool {
		return found.Checksum == file.Checksum
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = fault.Damagedf("%s is missing", run.Store.Where(run.Key(file.Key)))
	}
	return arrays, release, err
}

// VerifyFit checks that one of the run's fits is stored whole. One that has not
// been computed gives an error that matches fs.ErrNotExist.
func VerifyFit(ctx context.Context, run *shard.Run, index int) error {
	_, release, err := openFit(ctx, run, run.Fits[index])
	if err == nil {
		release()
	}
	return err
}

func openFit(ctx context.Context, run *shard.Run, fit shard.Fit) (array.Set, func(), error) {
	if fit.File != nil {
		return OpenFile(ctx, run, *fit.File)
	}
	return open(ctx, run, run.FitKey(fit.ID), func(found *snapshot.File) bool {
		return found.Label == run.Label(fit.ID)
	})
}

func open(ctx context.Context, run *shard.Run, key string, planned func(*snapshot.File) bool) (array.Set, func(), error) {
	var file *snapshot.File
	_, release, err := run.Store.Map(ctx, key, func(data []byte) (err error) {
		if file, err = snapshot.Read(data); err == nil && !planned(file) {
			return fault.Damagedf("it is not the file that this run planned")
		}
		return err
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", run.Store.Where(key), err)
	}
	return file.Arrays, release, nil
}
