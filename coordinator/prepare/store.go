package prepare

import (
	"context"
	"fmt"
	"io"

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
	// pending has the snapshots that were made since the last flush, by key.
	pending map[string]array.Set
}

func newBuilder(d *Data, to *shard.Run, visit Visitor) *builder {
	return &builder{d, to, visit, map[string]array.Set{}}
}

// add names one of a data set's snapshots. The next flush stores it, if the
// manifest has it by then.
func (b *builder) add(src *source, name string, arrays array.Set) shard.File {
	file := shard.File{Key: fmt.Sprintf("snapshots/%s-%s.arrow", name, src.tag), Size: arrays.Bytes()}
	b.pending[file.Key] = arrays
	return file
}

// flush stores the manifest's pending snapshots, and notes their checksums and sizes in it.
func (b *builder) flush(ctx context.Context) error {
	var files []*shard.File
	var sets []array.Set
	b.Manifest.EachFile(func(file *shard.File) {
		if arrays, ok := b.pending[file.Key]; ok {
			files, sets = append(files, file), append(sets, arrays)
			delete(b.pending, file.Key)
		}
	})
	if b.to == nil {
		return nil
	}
	return parallel.Ranges(ctx, writers, len(files), 1, func(_, n, _ int) error {
		file := files[n]
		return b.to.Store.Put(ctx, b.to.FileKey(*file), func(to io.Writer) (err error) {
			file.Size = 0
			file.Checksum, err = snapshot.Write(counted{to, &file.Size}, file.Key, sets[n])
			return err
		})
	})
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
