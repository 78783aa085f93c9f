package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// stuckAfter is how long a download may stand still before a process that
	// waits for it starts its own.
	stuckAfter = 30 * time.Second
	// claimEvery paces the wait for a lock, as a blocking one cannot be cancelled.
	claimEvery = 20 * time.Millisecond
)

// partFile is a download in the cache. Its owner holds its lock, which the
// kernel frees if the owner dies.
type partFile struct{ *os.File }

// claim waits until it owns the file of that name.
func claim(ctx context.Context, name string) (partFile, error) {
	for {
		file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return partFile{}, err
		}
		part := partFile{file}
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		taken := errors.Is(err, unix.EWOULDBLOCK)
		if err != nil && !taken {
			_ = file.Close()
			return partFile{}, fmt.Errorf("lock %s (put MEANDER_CACHE on a local disk): %w", name, err)
		}
		if !taken && part.named() {
			return part, nil
		}
		if info, err := file.Stat(); err == nil && time.Since(info.ModTime()) > stuckAfter && part.named() {
			_ = os.Remove(name) // its owner may be frozen; if it wakes, it still has the open file
		}
		_ = file.Close()
		select {
		case <-ctx.Done():
			return partFile{}, context.Cause(ctx)
		case <-time.After(claimEvery):
		}
	}
}

// named reports whether the file still has its name: it may have been finished
// or dropped since it was opened.
func (p partFile) named() bool {
	open, err := p.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(p.Name())
	return err == nil && os.SameFile(open, named)
}

// release drops the download, unless it has been renamed, and frees the lock.
func (p partFile) release() {
	if p.named() {
		_ = os.Remove(p.Name())
	}
	// Closing is not enough: a mapping keeps the lock alive.
	_ = unix.Flock(int(p.Fd()), unix.LOCK_UN)
	_ = p.Close()
}
