package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/minio/minio-go/v7"
)

const (
	// largestSingle is large so that nearly every blob goes up in one request: the
	// parts of an upload whose writer is killed stay in the bucket, unlisted.
	largestSingle = 1 << 30
	// partSize is small because each part is held in memory for its checksum.
	partSize = 64 << 20
	// writerMark is the metadata by which a conditional write knows its own object.
	writerMark = "Meander-Writer"
)

// contentTypes lets a browser show a report straight from the bucket. It does not
// use package mime, whose answers depend on the machine.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".md": "text/markdown; charset=utf-8", ".csv": "text/csv; charset=utf-8",
	".json": "application/json", ".jsonl": "application/jsonl", ".yaml": "application/yaml",
	".parquet": "application/vnd.apache.parquet", ".arrow": "application/vnd.apache.arrow.file",
}

func (b *bucket) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	return spooled(key, write, func(body *io.SectionReader) error {
		return b.upload(ctx, key, body, minio.PutObjectOptions{})
	})
}

func (b *bucket) PutUnsynced(ctx context.Context, key string, data []byte) error {
	return b.Put(ctx, key, writing(data))
}

func (b *bucket) Create(ctx context.Context, key string, write func(io.Writer) error) error {
	return spooled(key, write, func(body *io.SectionReader) error {
		if err := b.checkConditions(ctx); err != nil {
			return err
		}
		return b.uploadOver(ctx, key, body, "")
	})
}

func (b *bucket) PutIf(ctx context.Context, key string, write func(io.Writer) error, allow func() error) error {
	return spooled(key, write, func(body *io.SectionReader) (err error) {
		for range overtakings {
			var old minio.ObjectInfo
			if old, err = b.head(ctx, key); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			if err := allow(); err != nil {
				return err
			}
			if err = b.uploadOver(ctx, key, body, old.ETag); !errors.Is(err, fs.ErrExist) {
				break
			}
		}
		return err
	})
}

// checkConditions refuses a server that ignores If-None-Match, before anything rests on it.
func (b *bucket) checkConditions(ctx context.Context) error {
	if b.conditional.Load() {
		return nil
	}
	probe, empty := draftPrefix+rand.Text(), io.NewSectionReader(nil, 0, 0)
	if err := b.uploadOver(ctx, probe, empty, ""); err != nil {
		return err
	}
	err := b.uploadOver(ctx, probe, empty, "")
	_ = b.retry(ctx, probe, func() error { // if it stays, it is empty, and no listing shows it
		return b.client.RemoveObject(ctx, b.name, b.object(probe), minio.RemoveObjectOptions{})
	})
	switch {
	case err == nil:
		return fmt.Errorf("%w %s: the server ignores If-None-Match on writes, so one run could overwrite another; "+
			"upgrade the server, or use a shared folder", ErrSetup, b.Where(""))
	case errors.Is(err, fs.ErrExist):
		b.conditional.Store(true)
		return nil
	}
	return err
}

// uploadOver replaces only the object with that ETag, or nothing if etag is empty.
// Otherwise its error matches fs.ErrExist.
func (b *bucket) uploadOver(ctx context.Context, key string, body *io.SectionReader, etag string) error {
	mark := rand.Text()
	options := minio.PutObjectOptions{UserMetadata: map[string]string{writerMark: mark}}
	if etag == "" {
		options.SetMatchETagExcept("*")
	} else {
		options.SetMatchETag(etag)
	}
	err := b.upload(ctx, key, body, options)
	// If the answer to a try was lost, the next is refused because of the first.
	if errors.Is(err, fs.ErrExist) {
		if info, err := b.head(ctx, key); err == nil && info.UserMetadata[writerMark] == mark {
			return nil
		}
	}
	return err
}

func (b *bucket) upload(ctx context.Context, key string, body *io.SectionReader, options minio.PutObjectOptions) error {
	if body.Size() > largestSingle {
		options.PartSize = partSize
	}
	options.PartSize = cmp.Or(options.PartSize, largestSingle)
	options.ContentType = contentTypes[path.Ext(key)]
	options.SendContentMd5 = true // a bucket with Object Lock refuses a body without a checksum
	return b.retry(ctx, key, func() error {
		_, err := b.client.PutObject(ctx, b.name, b.object(key), io.NewSectionReader(body, 0, body.Size()), body.Size(), options)
		return err
	})
}

// spooled gathers a blob in a nameless file for send: S3 wants its size up front,
// and every try needs its bytes.
func spooled(key string, write func(io.Writer) error, send func(*io.SectionReader) error) error {
	if err := checkKey(key); err != nil {
		return err
	}
	spool, err := os.CreateTemp("", draftPrefix)
	if err != nil {
		return err
	}
	defer spool.Close()
	if err := os.Remove(spool.Name()); err != nil {
		return err
	}
	if err := fill(spool, write); err != nil {
		return err
	}
	size, err := spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return send(io.NewSectionReader(spool, 0, size))
}
