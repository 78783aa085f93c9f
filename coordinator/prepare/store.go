package prepare

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/meander/meander/formats/snapshot"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/shard"
)

// writers is how many files are written at once. They mostly wait for the disk or S3.
const writers = 8

// builder makes stages, and stores their snapshots.
type builder struct {
	*Data
	to    *shard.Run // nil to store nothing
	visit Visitor
	// pending has the snapshots that have been made but not begun, by key.
	pending map[string]array.Set
	// writing stores snapshots in the background, and written has those since the last flush, by key.
	writing errgroup.Group
	written map[string]*shard.File
}

func newBuilder(d *Data, to *shard.Run, visit Visitor) *builder {
	b := &builder{Data: d, to: to, visit: visit, pending: map[string]array.Set{}, written: map[string]*shard.File{}}
	b.writing.SetLimit(writers)
	return b
}

// add names one of a data set's snapshots. The next flush stores it, if the
// manifest has it by then.
func (b *builder) add(src *source, name string, arrays array.Set) shard.File {
	file := shard.File{Key: fmt.Sprintf("snapshots/%s-%s.arrow", name, src.tag), Size: arrays.Bytes()}
	b.pending[file.Key] = arrays
	return file
}

// begin starts to store the manifest's pending snapshots.
func (b *builder) begin(ctx context.Context) {
	b.Manifest.EachFile(func(planned *shard.File) {
		arrays, ok := b.pending[planned.Key]
		delete(b.pending, planned.Key)
		if !ok || b.to == nil {
			return
		}
		file := &shard.File{Key: planned.Key}
		b.written[file.Key] = file
		b.writing.Go(func() error {
			return parallel.Guard(func() error { return b.put(ctx, file, arrays) })
		})
	})
}

func (b *builder) put(ctx context.Context, file *shard.File, arrays array.Set) error {
	return b.to.Store.Put(ctx, b.to.FileKey(*file), func(to io.Writer) (err error) {
		file.Size = 0
		file.Checksum, err = snapshot.Write(counted{to, &file.Size}, file.Key, arrays)
		return err
	})
}

// flush stores the manifest's pending snapshots, and notes their checksums and sizes in it.
func (b *builder) flush(ctx context.Context) error {
	b.begin(ctx)
	err := b.writing.Wait()
	b.Manifest.EachFile(func(planned *shard.File) {
		if file := b.written[planned.Key]; file != nil {
			*planned = *file
		}
	})
	clear(b.written)
	return err
}

// counted adds up the bytes that pass through it.
type counted struct {
	io.Writer
	bytes *int64
}

func (c counted) Write(b []byte) (int, error) {
	n, err := c.Writer.Write(b)
	*c.bytes += int64(n)
	return n, err
}
