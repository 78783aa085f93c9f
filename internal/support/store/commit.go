package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const durable = true

// commit writes a draft, syncs it, asks allow unless that is nil, has move give the
// draft its name, and syncs the folder.
func (f *folder) commit(ctx context.Context, key string, write func(io.Writer) error, allow func() error, move func(from, to string) error, sync bool) error {
	if err := errors.Join(checkKey(key), ctx.Err()); err != nil {
		return err
	}
	target := f.Where(key)
	draft, err := f.newDraft(target)
	if err != nil {
		return fmt.Errorf("write %s: %w", target, err)
	}
	defer draft.discard()

	if err := fill(draft.File, write); err != nil {
		return err
	}
	if sync {
		err = draft.Sync()
	}
	if err == nil && allow != nil {
		if err := askUntilUnchanged(target, allow); err != nil {
			return err
		}
	}
	if err = errors.Join(err, draft.name(), ctx.Err()); err == nil {
		err = place(draft.path, target, move)
	}
	if err == nil && sync {
		err = syncFolder(filepath.Dir(target))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", target, err)
	}
	return nil
}

// askUntilUnchanged asks allow again if another writer replaced target while it was deciding.
func askUntilUnchanged(target string, allow func() error) error {
	for range overtakings {
		before, _ := os.Stat(target) // nil where there is none
		if err := allow(); err != nil {
			return err
		}
		if after, _ := os.Stat(target); after == nil || os.SameFile(before, after) {
			return nil
		}
	}
	return fmt.Errorf("%s: %w", target, fs.ErrExist)
}

// place moves a finished draft to its target. It tries again if a Delete
// elsewhere removes the target's folder while that is still empty.
func place(draft, target string, move func(from, to string) error) (err error) {
	for range 100 {
		if err = makeFolder(filepath.Dir(target)); err == nil {
			err = move(draft, target)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// renameIfAbsent is os.Rename, but fails with fs.ErrExist rather than replace a
// file. Local disks and SMB have such a rename; NFS has hard links.
func renameIfAbsent(from, to string) error {
	err := renameExclusive(from, to)
	if unsupported(err) {
		return os.Link(from, to)
	}
	return err
}

// makeFolder is os.MkdirAll, with each new folder made durable in its parent.
func makeFolder(dir string) error {
	err := os.Mkdir(dir, 0o777)
	parent := filepath.Dir(filepath.Clean(dir))
	if errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = makeFolder(parent); err == nil {
			err = os.Mkdir(dir, 0o777)
		}
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return syncFolder(parent)
}

// syncFolder makes a folder's names durable. Volumes that cannot sync a folder
// commit names on their server.
func syncFolder(dir string) error {
	file, err := os.Open(dir)
	if absent(err) {
		return nil // emptied and removed since
	} else if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); !unsupported(err) {
		return err
	}
	return nil
}

func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}
