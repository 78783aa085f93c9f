package store

import "golang.org/x/sys/unix"

// Evict stops the pages of a mapped blob from counting towards this process's
// memory. They stay valid, and come back when they are read. mapped must be the
// bytes that [Store.Map] gave: any other memory would be wiped.
func Evict(mapped []byte) {
	_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // a refusal only costs memory
}
