// Package bundle presents a file, a folder, a zip or a tar as a list of files
// that can be streamed, unpacked and checksummed in one pass. It writes nothing.
package bundle

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

// MaxFiles is the most files that a folder or an archive may hold.
const MaxFiles = 100_000

// Bundle is the files at a path. Only one of them may be open at a time.
type Bundle struct {
	// Files leaves out what archivers and Spark add: names that begin with . or _.
	Files []File
	// Single says that the path was the one file itself.
	Single bool

	closers []io.Closer
}

// File is a file on disk or in an archive.
type File struct {
	Path string // for people: an archive's members continue its path
	Size int64

	packed int64 // the bytes that it takes on disk, at most
	open   func() (io.ReadCloser, error)
}

// Name returns the file's base name in lower case, without a compressor's ending.
func (f File) Name() string {
	name := strings.ToLower(filepath.Base(f.Path))
	if slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd"}, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// Open lists the files at a path. It tells archives by their contents.
func Open(ctx context.Context, location string) (*Bundle, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, cannotOpen(location, err)
	}
	b := &Bundle{}
	switch {
	case info.IsDir():
		err = b.listFolder(location)
	case info.Mode().IsRegular():
		b.Single = true
		err = b.listFile(ctx, onDisk(location, info.Size()))
	default:
		err = fault.Inputf("%s is a pipe or a device; save the data as a file", location)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close releases the archive, if there is one.
func (b *Bundle) Close() (err error) {
	for _, closer := range slices.Backward(b.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

func onDisk(location string, size int64) File {
	return File{location, size, size, func() (io.ReadCloser, error) { return os.Open(location) }}
}

func cannotOpen(location string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fault.Inputf("cannot open %s: %w", location, err)
}

// add lists a file that is called name within root, unless it is hidden.
func (b *Bundle) add(root, name string, file File) error {
	if slices.ContainsFunc(strings.Split(path.Clean("/"+name), "/"), hidden) {
		return nil
	}
	if len(b.Files) == MaxFiles {
		return fault.Inputf("%s holds more than the limit of %d files; name a folder that holds the data set alone", root, MaxFiles)
	}
	file.Path = filepath.Join(root, path.Clean("/"+name))
	b.Files = append(b.Files, file)
	return nil
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func (b *Bundle) listFolder(root string) error {
	folder := os.DirFS(root)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		location := filepath.Join(root, name)
		switch {
		case err != nil:
			return cannotOpen(location, err)
		case entry.Name() == "_delta_log":
			return fault.Inputf("%s is a Delta table, whose files can hold deleted rows; export it as plain Parquet", root)
		case name != "." && entry.IsDir() && (hidden(entry.Name()) || entry.Name() == "lost+found"):
			return fs.SkipDir
		case entry.IsDir() || hidden(entry.Name()):
			return nil
		}
		info, err := os.Stat(location) // follows a link
		if err != nil {
			return cannotOpen(location, err)
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		return b.add(root, name, onDisk(location, info.Size()))
	})
}

// listFile lists the members of an archive, or else the file itself.
func (b *Bundle) listFile(ctx context.Context, file File) error {
	stream, err := file.stream(false)
	if err != nil {
		return err
	}
	head, _ := stream.Peek(512) // whoever reads the file meets the same error
	isZip := stream.plain != nil && bytes.HasPrefix(head, []byte("PK\x03\x04"))
	isTar := len(head) == 512 && bytes.HasPrefix(head[257:], []byte("ustar")) && bytes.IndexByte(head, 0) >= 0
	if err := stream.Close(); err != nil {
		return err
	}
	switch {
	case isZip:
		b.Single = false
		return b.listZip(ctx, file.Path)
	case isTar:
		b.Single = false
		return b.listTar(ctx, file)
	}
	b.Files = append(b.Files, file)
	return nil
}

func (b *Bundle) listZip(ctx context.Context, location string) error {
	archive, err := zip.OpenReader(location)
	if err != nil {
		return damaged(location, err)
	}
	b.closers = append(b.closers, archive)
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "META-INF/manifest.xml" {
			return fault.Inputf("%s is a spreadsheet's own format; save the sheet as CSV", location)
		}
		if !member.Mode().IsRegular() {
			continue
		}
		file := File{Size: int64(member.UncompressedSize64), packed: int64(member.CompressedSize64), open: member.Open}
		if err := b.add(location, member.Name, file); err != nil {
			return err
		}
	}
	// Yelp's download is a zip round a tar.
	if at := slices.IndexFunc(b.Files, func(f File) bool { return path.Ext(f.Name()) == ".tar" }); at >= 0 {
		inner := b.Files[at]
		b.Files = slices.Delete(b.Files, at, at+1)
		return b.listTar(ctx, inner)
	}
	return nil
}
