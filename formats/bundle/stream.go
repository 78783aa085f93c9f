package bundle

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"
	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/meander/meander/internal/base/fault"
)

const (
	// A file may unpack to maxRatio times its packed size, or to alwaysUnpacked if
	// that is more. Real interaction files unpack to under twenty times theirs.
	maxRatio       = 200
	alwaysUnpacked = 128 << 20
	// maxInMemory is the most that [Stream.Random] unpacks.
	maxInMemory = 2 << 30
	// maxWindow is the most memory that a zstd frame may ask for.
	maxWindow = 256 << 20
)

// Stream is an open file's contents, with gzip, zstd or bzip2 undone. Damage to an
// archive or a compressed file is a fault.ErrInput.
type Stream struct {
	*bufio.Reader
	io.Closer
	File File
	// Compression is "gzip", "zstd", "bzip2" or empty.
	Compression string

	plain    *os.File  // set if the contents are that file's own bytes
	stored   io.Reader // the bytes before decompression
	checksum *xxhash.Digest
}

// Open starts to read the file.
func (f File) Open() (*Stream, error) {
	raw, err := f.open()
	if err != nil {
		return nil, cannotOpen(f.Path, err)
	}
	s := &Stream{Closer: raw, File: f, checksum: xxhash.New()}
	s.stored = io.TeeReader(raw, s.checksum)
	contents, err := s.decompress(bufio.NewReaderSize(s.stored, 1<<16))
	if err != nil {
		return nil, errors.Join(damaged(f.Path, err), s.Close())
	}
	if s.Compression == "" {
		s.plain, _ = raw.(*os.File)
	}
	limit := max(alwaysUnpacked, maxRatio*f.packed)
	s.Reader = bufio.NewReader(&guard{in: contents, path: f.Path, limit: limit})
	return s, nil
}

func (s *Stream) decompress(in *bufio.Reader) (io.Reader, error) {
	magic, err := in.Peek(4)
	switch {
	case errors.Is(err, io.EOF):
		return in, nil
	case err != nil:
		return nil, err
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		s.Compression = "gzip"
		return gzip.NewReader(in)
	case string(magic[:3]) == "BZh" && magic[3]-'1' < 9:
		s.Compression = "bzip2"
		return bzip2.NewReader(in), nil
	case string(magic) == "\x28\xb5\x2f\xfd", string(magic) == "\x50\x2a\x4d\x18": // pzstd begins with the latter
		s.Compression = "zstd"
		// With one thread, the decoder starts no goroutine and needs no Close.
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	return in, nil
}

// Random returns the contents for random access, in place of reading them in
// order. Packed contents are unpacked into memory.
func (s *Stream) Random() (*io.SectionReader, error) {
	if s.plain != nil {
		return io.NewSectionReader(s.plain, 0, s.File.Size), nil
	}
	contents, err := io.ReadAll(&guard{in: s, path: s.File.Path, limit: maxInMemory})
	return io.NewSectionReader(bytes.NewReader(contents), 0, int64(len(contents))), err
}

// XXH64 reads what is left, and returns the checksum of the file as it is
// stored: what xxh64sum prints for it, once it is out of any archive.
func (s *Stream) XXH64() (string, error) {
	if _, err := io.Copy(io.Discard, s.stored); err != nil {
		return "", damaged(s.File.Path, err)
	}
	return hex.EncodeToString(s.checksum.Sum(nil)), nil
}

// guard limits what a file unpacks to, and says which file an error is about.
// Its errors are lasting, so one that a Peek has dropped comes again.
type guard struct {
	in          io.Reader
	path        string
	read, limit int64
	err         error
}

func (g *guard) Read(p []byte) (n int, _ error) {
	if g.err != nil {
		return 0, g.err
	}
	n, g.err = g.in.Read(p)
	g.read += int64(n)
	if g.read > g.limit {
		g.err = fault.Inputf("%s unpacks to more than its limit of %s; if it is meant to, unpack it first",
			g.path, humanize.IBytes(uint64(g.limit)))
	} else if g.err != nil && !errors.Is(g.err, io.EOF) {
		g.err = damaged(g.path, g.err)
	}
	return n, g.err
}

// damaged blames an error on a file's contents, unless it comes from the disk or the context.
func damaged(path string, err error) error {
	_, disk := errors.AsType[*fs.PathError](err)
	if disk || errors.Is(err, fault.ErrInput) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	// The cause is not wrapped, so that no caller takes its EOF for the file's end.
	return fault.Inputf("%s is damaged or cut short (%s); download or copy it again", path, err.Error())
}
