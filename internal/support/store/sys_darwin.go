package store

import "golang.org/x/sys/unix"

// adviseHugePages does nothing: macOS has no huge pages for files.
func adviseHugePages([]byte) {}

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }
