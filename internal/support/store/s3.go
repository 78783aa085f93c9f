package store

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// bucket keeps each blob as an S3 object below prefix.
type bucket struct {
	client       *minio.Client
	name, prefix string
	cache        *cache
	// answered is set once the server has answered: the endpoint is then right,
	// and an outage is worth waiting for.
	answered atomic.Bool
	// conditional is set once the server has been seen to honour If-None-Match.
	conditional atomic.Bool
}

func openBucket(ctx context.Context, url string) (*bucket, error) {
	scheme, place, _ := strings.Cut(url, "://")
	if scheme != "s3" { // the rest of the URL may hold a password
		return nil, fmt.Errorf("%w a %s:// URL: give a local path or s3://bucket/prefix", ErrSetup, scheme)
	}
	name, prefix, _ := strings.Cut(place, "/")
	if strings.ContainsAny(name, ":@") {
		return nil, fmt.Errorf("%w an s3:// URL with a port or credentials: "+
			"set AWS_ENDPOINT_URL_S3, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead", ErrSetup)
	}
	prefix = strings.Trim(prefix, "/")
	if s3utils.CheckValidBucketName(name) != nil || checkFolder(prefix) != nil {
		return nil, fmt.Errorf("%w %q: it is not of the form s3://bucket/prefix", ErrSetup, url)
	}
	cache, err := cacheFromEnv()
	if err != nil {
		return nil, err
	}
	client, err := clientFromEnv(ctx)
	if err != nil {
		return nil, err
	}
	return &bucket{client: client, name: name, prefix: prefix, cache: cache}, nil
}

func (b *bucket) object(key string) string { return path.Join(b.prefix, key) }

func (b *bucket) Where(key string) string { return "s3://" + path.Join(b.name, b.object(key)) }

func (b *bucket) Get(ctx context.Context, key string) (data []byte, err error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	err = b.read(ctx, key, func(body io.Reader) (err error) {
		data, err = io.ReadAll(body)
		return err
	})
	return data, err
}

func (b *bucket) Map(ctx context.Context, key string, check func([]byte) error) ([]byte, func(), error) {
	if err := checkKey(key); err != nil {
		return nil, nil, err
	}
	// Asking every time keeps the store the truth: a copy never stands in for an
	// object that has been deleted or replaced.
	info, err := b.head(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	version := fmt.Sprintln(b.client.EndpointURL(), b.Where(key), info.ETag, info.LastModified.Unix())
	return b.cache.load(ctx, version, info.Size, func(file *os.File) error { return b.download(ctx, key, file) }, check)
}

// download makes file a copy of an object.
func (b *bucket) download(ctx context.Context, key string, file *os.File) error {
	return b.read(ctx, key, func(body io.Reader) error {
		size, err := io.Copy(io.NewOffsetWriter(file, 0), body)
		if err != nil {
			return err
		}
		return file.Truncate(size)
	})
}

// read hands an object's body to take, anew for each try.
func (b *bucket) read(ctx context.Context, key string, take func(io.Reader) error) error {
	return b.retry(ctx, key, func() error {
		body, _, err := b.get(ctx, key)
		if err != nil {
			return err
		}
		defer body.Close()
		return take(body)
	})
}

// get makes one request at once, where the client's own GetObject waits for the first read.
func (b *bucket) get(ctx context.Context, key string) (io.ReadCloser, minio.ObjectInfo, error) {
	body, info, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.object(key), minio.GetObjectOptions{})
	return body, info, err
}

func (b *bucket) Stat(ctx context.Context, key string) (Entry, error) {
	if err := checkKey(key); err != nil {
		return Entry{}, err
	}
	info, err := b.head(ctx, key)
	return Entry{key, info.Size, info.LastModified}, err
}

func (b *bucket) head(ctx context.Context, key string) (info minio.ObjectInfo, err error) {
	err = b.retry(ctx, key, func() (err error) {
		info, err = b.client.StatObject(ctx, b.name, b.object(key), minio.StatObjectOptions{})
		switch minio.ToErrorResponse(err).StatusCode {
		case http.StatusMovedPermanently, http.StatusBadRequest, http.StatusForbidden:
			// Amazon gives the cause (region, keys, an expired token) only in a body, which a HEAD's answer lacks.
			var body io.ReadCloser
			if body, info, err = b.get(ctx, key); err == nil {
				_ = body.Close() // unread
			}
		}
		return err
	})
	return info, err
}

func (b *bucket) List(ctx context.Context, folder string) ([]Entry, error) {
	entries, err := b.list(ctx, folder, true)
	// Other tools mark folders with empty objects, whose names end in a slash.
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return checkKey(e.Key) != nil })
	sortByKey(entries)
	return entries, err
}

func (b *bucket) Folders(ctx context.Context, folder string) ([]string, error) {
	entries, err := b.list(ctx, folder, false)
	var names []string
	for _, entry := range entries {
		if key, isFolder := strings.CutSuffix(entry.Key, "/"); isFolder && key != folder && checkKey(key) == nil {
			names = append(names, path.Base(key))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// list returns every page of a listing, or an error.
func (b *bucket) list(ctx context.Context, folder string, deep bool) ([]Entry, error) {
	if err := checkFolder(folder); err != nil {
		return nil, err
	}
	options := minio.ListObjectsOptions{Prefix: asPrefix(b.object(folder)), Recursive: deep, FetchOwner: new(false)}
	var entries []Entry
	err := b.retry(ctx, folder, func() error {
		entries = nil
		for info := range b.client.ListObjectsIter(ctx, b.name, options) {
			if info.Err != nil {
				return info.Err
			}
			entries = append(entries, Entry{strings.TrimPrefix(info.Key, asPrefix(b.prefix)), info.Size, info.LastModified})
		}
		return ctx.Err() // the client ends a cancelled listing as if it were whole
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

func asPrefix(folder string) string { return strings.TrimPrefix(folder+"/", "/") }

func (b *bucket) Delete(ctx context.Context, keys ...string) error {
	objects := make([]minio.ObjectInfo, len(keys))
	for n, key := range keys {
		if err := checkKey(key); err != nil {
			return err
		}
		objects[n].Key = b.object(key)
	}
	return b.retry(ctx, "", func() error {
		results, err := b.client.RemoveObjectsWithIter(ctx, b.name, slices.Values(objects), minio.RemoveObjectsOptions{})
		if err != nil {
			return err
		}
		for result := range results {
			if result.Err != nil && minio.ToErrorResponse(result.Err).Code != minio.NoSuchKey {
				return fmt.Errorf("delete %s: %w", result.ObjectName, result.Err)
			}
		}
		return ctx.Err()
	})
}
