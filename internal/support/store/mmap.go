package store

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/meander/meander/internal/base/array"
)

// mapFile maps a file read-only and has check look at it. The mapping outlives
// the file's descriptor and its name, and ends with release.
func mapFile(file *os.File, check func([]byte) error) (data []byte, release func(), err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	release = func() {}
	if info.Size() > 0 { // the kernel refuses to map nothing
		mapped, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
		if err != nil {
			return nil, nil, fmt.Errorf("map %s: %w", file.Name(), err)
		}
		array.AdviseHugePages(mapped)
		data, release = mapped, sync.OnceFunc(func() { _ = unix.Munmap(mapped) })
	}
	if err := check(data); err != nil {
		release()
		return nil, nil, err
	}
	return data, release, nil
}
