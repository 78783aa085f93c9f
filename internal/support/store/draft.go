package store

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// draftPrefix starts the name of a file that is not committed yet. Drafts lie
	// in the root, so one short listing finds them all.
	draftPrefix = ".meander-draft-"
	// draftLife is how long a draft may lie untouched before it counts as
	// abandoned. It dwarfs any pause of a live writer, and any clock skew.
	draftLife = 24 * time.Hour
	// tidyEvery is how often a writing process looks for abandoned drafts.
	tidyEvery = time.Hour

	writeBuffer = 64 << 10
)

// draft is a file that is being written. Where the file system allows, it has no
// name until it is whole, so a killed writer leaves nothing behind.
type draft struct {
	*os.File
	path     string
	nameless bool
}

// newDraft starts a file that is to become target. It has the permissions of the
// file that it replaces, or else the umask's, so that a group can share the store.
func (f *folder) newDraft(target string) (*draft, error) {
	if err := makeFolder(f.root); err != nil {
		return nil, err
	}
	f.tidy()
	mode := os.FileMode(0o666)
	old, _ := os.Stat(target) // mostly there is none
	if old != nil {
		mode = old.Mode().Perm()
	}
	d := &draft{path: filepath.Join(f.root, draftPrefix+rand.Text())}
	var err error
	d.File, err = createNameless(f.root, d.path, mode)
	if d.nameless = err == nil; !d.nameless {
		d.File, err = os.OpenFile(d.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	}
	if err == nil && old != nil {
		d.inherit(old)
	}
	return d, err
}

// inherit gives the draft a file's owner, group and mode, as far as this user and this volume can.
func (d *draft) inherit(old os.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = d.Chown(-1, int(owner.Gid))
		_ = d.Chown(int(owner.Uid), -1)
	}
	_ = d.Chmod(old.Mode().Perm())
}

// name makes the draft appear at its path, closed.
func (d *draft) name() error {
	var err error
	if d.nameless {
		err = linkNameless(d.File, d.path)
	}
	return errors.Join(err, d.Close()) // a network volume may report a full disk only now
}

// discard removes the draft, unless it has been moved.
func (d *draft) discard() {
	_ = d.Close()
	_ = os.Remove(d.path)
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
	buffer := bufio.NewWriterSize(&eagerFile{file: file}, writeBuffer)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// eagerFile sends a file to the disk while it is being written, so that the sync at its end has little to wait for.
type eagerFile struct {
	file    *os.File
	written int64
}

func (e *eagerFile) Write(data []byte) (done int, err error) {
	const stretch = 2 << 20
	for done < len(data) && err == nil {
		var n int
		n, err = e.file.Write(data[done:min(len(data), done+int(stretch-e.written%stretch))])
		done, e.written = done+n, e.written+int64(n)
		if n > 0 && e.written%stretch == 0 {
			startWriteback(e.file, e.written-stretch, stretch)
		}
	}
	return done, err
}
