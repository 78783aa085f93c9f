package store

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// createNameless creates a file in dir that has no name until linkNameless gives it one.
func createNameless(dir, label string, mode os.FileMode) (*os.File, error) {
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, uint32(mode))
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), label)
	if _, err := os.Stat(descriptorPath(file)); err != nil { // /proc is not mounted
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func linkNameless(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }

// startWriteback has the kernel begin to write out a range of a file. It leaves any error to the sync.
func startWriteback(file *os.File, from, size int64) {
	_ = unix.SyncFileRange(int(file.Fd()), from, size, unix.SYNC_FILE_RANGE_WRITE)
}
