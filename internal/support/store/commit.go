package store

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// draftPrefix starts the name of a file that is still being written. Drafts
	// lie in the root, so a killed writer leaves nothing in a run's folder, and
	// one short listing finds them all.
	draftPrefix = ".meander-draft-"
	// draftLife is how long a draft may lie untouched before it counts as
	// abandoned. It dwarfs any pause of a live writer, and any clock skew.
	draftLife = 24 * time.Hour
	// tidyEvery is how often a writing process looks for abandoned drafts.
	tidyEvery = time.Hour

	writeBuffer = 64 << 10
	durable     = true
)

// commit writes a draft, syncs it, has move give it its name, and syncs the folder.
func (f *folder) commit(ctx context.Context, key string, write func(io.Writer) error, move func(from, to string) error, sync bool) error {
	if err := errors.Join(checkKey(key), ctx.Err()); err != nil {
		return err
	}
	target := f.Where(key)
	draft, err := f.newDraft()
	if err != nil {
		return fmt.Errorf("write %s: %w", target, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	if err := fill(draft, write); err != nil {
		return err
	}
	if sync {
		err = draft.Sync()
	}
	// A network volume may report a full disk only at the sync or the close.
	if err = errors.Join(err, draft.Close(), ctx.Err()); err == nil {
		err = place(draft.Name(), target, move)
	}
	if err == nil && sync {
		err = syncFolder(filepath.Dir(target))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", target, err)
	}
	return nil
}

// newDraft leaves the file's mode to the umask, so that a group can share the store.
func (f *folder) newDraft() (*os.File, error) {
	if err := makeFolder(f.root); err != nil {
		return nil, err
	}
	f.tidy()
	return os.OpenFile(filepath.Join(f.root, draftPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

// tidy removes the drafts of killed writers. What it cannot remove does no harm.
func (f *folder) tidy() {
	last := f.tidied.Load()
	if time.Since(time.Unix(last, 0)) < tidyEvery || !f.tidied.CompareAndSwap(last, time.Now().Unix()) {
		return
	}
	children, _ := os.ReadDir(f.root)
	for _, child := range children {
		if !strings.HasPrefix(child.Name(), draftPrefix) {
			continue
		}
		if info, err := child.Info(); err == nil && time.Since(info.ModTime()) > draftLife {
			_ = os.Remove(filepath.Join(f.root, child.Name()))
		}
	}
}

// fill passes what write writes to file, through a buffer.
func fill(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, writeBuffer)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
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
