// Package grouplens downloads and checks the MovieLens releases.
package grouplens

import (
	"archive/zip"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/meander/meander/internal/base/fault"
)

// Site is where GroupLens publishes the releases, each as NAME.zip.
const Site = "https://files.grouplens.org/datasets/movielens"

// maxBytes bounds an archive, and what it unpacks to. The largest release unpacks to under 2 GiB.
const maxBytes = 4 << 30

// Release is one of the MovieLens data sets.
type Release struct {
	Name string
	// Checksum is that of the zip, in hexadecimal: SHA-256, or MD5 if it is that short.
	Checksum string
}

// Releases are those with a known checksum. The SHA-256 sums are the ones that
// TensorFlow Datasets records. It lacks 10M and 32M, whose MD5 sums are the ones
// that several public download scripts agree on.
var Releases = []Release{
	{"ml-100k", "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229"},
	{"ml-1m", "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20"},
	{"ml-10m", "ce571fd55effeba0271552578f2648bd"},
	{"ml-20m", "96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3"},
	{"ml-25m", "8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa"},
	{"ml-32m", "d472be332d4daa821edc399621853b57"},
	{"ml-latest-small", "696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436"},
}

// Options says how to download.
type Options struct {
	Site string // the folder of archives: Site, or a mirror
	// Patience is how long the server may send nothing.
	Patience time.Duration
	// Progress returns where to copy the download, given its size or -1.
	Progress func(size int64) io.Writer
}

// Fetch downloads a release, checks it and unpacks it as the folder dir, which
// must be new or empty. The folder appears whole or not at all.
func (r Release) Fetch(ctx context.Context, dir string, options Options) error {
	sum, err := r.newHash()
	if err != nil {
		return err
	}
	site, err := url.Parse(options.Site)
	if err != nil || site.Scheme != "http" && site.Scheme != "https" {
		return fault.Inputf("the site to download from must be an http or https address")
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return fault.Inputf("cannot make the folder: %w", err)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	archive, err := os.Create(filepath.Join(scratch, "archive"))
	if err != nil {
		return err
	}
	defer archive.Close()

	address := site.JoinPath(r.Name + ".zip")
	size, err := download(ctx, io.MultiWriter(archive, sum), address, options)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("downloading %s: %w; the site's certificate may have lapsed: try again later, "+
			"or name a site that has a copy with --mirror, which is checked against the same checksum", address.Redacted(), err)
	} else if err != nil {
		return fmt.Errorf("downloading %s: %w", address.Redacted(), err)
	}
	if got := hex.EncodeToString(sum.Sum(nil)); !strings.EqualFold(got, r.Checksum) {
		return fmt.Errorf("%s has the checksum %s, not %s, and was not kept; try again, "+
			"or if the release has changed, give the sum that GroupLens publishes with --checksum", address.Redacted(), got, r.Checksum)
	}
	unpacked := filepath.Join(scratch, "files")
	if err := unpack(archive, size, unpacked); err != nil {
		return fmt.Errorf("unpacking %s: %w", address.Redacted(), err)
	}
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // if it is not empty it stays, and the rename fails
	}
	return os.Rename(unpacked, dir)
}

func (r Release) newHash() (hash.Hash, error) {
	switch sum, err := hex.DecodeString(r.Checksum); {
	case err == nil && len(sum) == sha256.Size:
		return sha256.New(), nil
	case err == nil && len(sum) == md5.Size:
		return md5.New(), nil
	}
	return nil, fault.Inputf("the checksum %q is neither SHA-256 nor MD5 in hexadecimal", r.Checksum)
}

// watchdog is a writer that puts its timer off whenever something arrives.
type watchdog struct {
	*time.Timer
	patience time.Duration
}

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(w.patience)
	return len(p), nil
}

func download(ctx context.Context, out io.Writer, address *url.URL, options Options) (int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(options.Patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", options.Patience)) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err) // a *url.Error, which repeats the address
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	size := response.ContentLength
	if size <= maxBytes {
		out = io.MultiWriter(out, watchdog{silence, options.Patience}, options.Progress(size))
		size, err = io.Copy(out, io.LimitReader(response.Body, maxBytes+1))
	}
	if size > maxBytes {
		return 0, fmt.Errorf("it is larger than the limit of %d GiB", maxBytes>>30)
	}
	return size, err
}

// unpack writes a zip's files into dir, without the one folder that holds them all.
func unpack(archive io.ReaderAt, size int64, dir string) error {
	reader, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	left := uint64(maxBytes)
	for _, member := range reader.File {
		if member.UncompressedSize64 > left || !member.Mode().IsRegular() && !member.Mode().IsDir() {
			return fmt.Errorf("it holds a link, or more than the limit of %d GiB", maxBytes>>30)
		}
		left -= member.UncompressedSize64
	}
	var files fs.FS = reader
	if top, err := fs.ReadDir(files, "."); err == nil && len(top) == 1 && top[0].IsDir() {
		if files, err = fs.Sub(files, top[0].Name()); err != nil {
			return err
		}
	}
	return os.CopyFS(dir, files)
}
