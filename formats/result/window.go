package result

import (
	"bytes"
	"sync/atomic"
)

// windowBytes is how far reading moves through a file between evictions.
const windowBytes = 8 << 20

// window reads a mapped file so that only the pages near the last read stay in memory.
type window struct {
	data   []byte
	evict  func([]byte)
	centre atomic.Int64 // the offset at the last eviction
}

// ReadAt implements io.ReaderAt.
func (w *window) ReadAt(to []byte, offset int64) (int, error) {
	w.moveTo(offset)
	return bytes.NewReader(w.data).ReadAt(to, offset)
}

func (w *window) moveTo(offset int64) {
	if centre := w.centre.Load(); max(offset-centre, centre-offset) >= windowBytes {
		w.centre.Store(offset)
		w.evict(w.data)
	}
}
