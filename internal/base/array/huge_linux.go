package array

import "golang.org/x/sys/unix"

// AdviseHugePages spares code that goes through much memory out of order most of
// its TLB misses. It is only advice: not every kernel and file system takes it.
func AdviseHugePages(data []byte) {
	const hugePage = 2 << 20
	if len(data) >= hugePage {
		_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
	}
}
