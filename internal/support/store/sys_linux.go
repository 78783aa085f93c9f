package store

import "golang.org/x/sys/unix"

const hugePage = 2 << 20

// adviseHugePages spares walks, which read a graph at random, most of their TLB
// misses. It is only advice: not every kernel and file system takes it.
func adviseHugePages(data []byte) {
	if len(data) >= hugePage {
		_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
	}
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}
