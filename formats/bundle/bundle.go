// Package bundle presents files, folders, zips and tars as a list of files
// that can be streamed, unpacked and checksummed in one pass. It writes nothing.
package bundle

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/meander/meander/internal/base/fault"
)

// MaxFiles is the most files that a folder or an archive may hold.
const MaxFiles = 100_000

// Formats ends a message about a file that is in none of them.
const Formats = "meander reads delimited text, JSON lines, Parquet and Arrow, also in gzip, zstd, bzip2, zip or tar"

// Bundle is the files at some paths. Only one of them may be open at a time.
type Bundle struct {
	// Files leaves out what archivers and Spark add: names that begin with . or _.
	Files []File

	opened  map[string]fs.FileInfo // the files on disk that were read, as they were when listed
	closers []io.Closer
}

// File is a file on disk or in an archive.
type File struct {
	Path string // for people: an archive's members continue its path
	Size int64
	// Below is the end of Path, from the folder, archive or first wildcard that was given.
	Below string
	// Chosen says that the file itself was named, or matched by a glob.
	Chosen bool

	packed int64 // the bytes that it takes on disk, at most
	open   func() (io.ReadCloser, error)
}

// Name returns the file's base name in lower case, without a compressor's ending.
func (f File) Name() string {
	name := strings.ToLower(filepath.Base(f.Path))
	if slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd", ".bz2"}, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// IsData reports whether a file was chosen, or has the name of a table or of a part of one.
func (f File) IsData() bool {
	name, endings := f.Name(), strings.Fields(".parquet .pq .arrow .arrows .feather .ipc .csv .tsv .tab .txt .dat .json .jsonl .ndjson .inter .mtx .rating")
	numbered := strings.HasPrefix(name, "part-") || path.Ext(name) == "" && strings.ContainsAny(name, "0123456789")
	return f.Chosen || (numbered || slices.Contains(endings, path.Ext(name))) && !isNote(name)
}

func isNote(name string) bool {
	return strings.HasPrefix(name, "readme") || strings.HasPrefix(name, "licen")
}

// With lists the files at some paths or globs, and passes them to read. If one of
// them has changed by the time that returns, the failure is a temporary one.
func With(ctx context.Context, locations []string, read func([]File) error) (err error) {
	b := &Bundle{opened: map[string]fs.FileInfo{}}
	for i := 0; i < len(locations) && err == nil; i++ {
		err = b.listMatches(ctx, locations[i])
	}
	// Yelp's download is a tar, in a zip or by then in a folder.
	archives := slices.DeleteFunc(slices.Clone(b.Files), func(f File) bool { return !slices.Contains([]string{".tar", ".tgz", ".zip"}, path.Ext(f.Name())) })
	if err == nil && len(archives) == 1 && !slices.ContainsFunc(b.Files, File.IsData) {
		err = b.listFile(ctx, archives[0])
	}
	if err == nil {
		seen := map[string]bool{} // paths may overlap
		err = read(slices.DeleteFunc(b.Files, func(f File) bool { defer func() { seen[f.Path] = true }(); return seen[f.Path] }))
	}
	for _, closer := range slices.Backward(b.closers) {
		err = errors.Join(err, closer.Close())
	}
	for location, before := range b.opened {
		if now, gone := os.Stat(location); gone != nil || !os.SameFile(now, before) || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
			return fmt.Errorf("%s changed while it was read; try again once it is written in full", location)
		}
	}
	return err
}

// listMatches lists a path or, if nothing has that very name, what it matches as a glob.
func (b *Bundle) listMatches(ctx context.Context, location string) error {
	base, pattern := doublestar.SplitPattern(location)
	if _, err := os.Stat(location); err == nil || !strings.ContainsAny(pattern, "*?[{") {
		return b.list(ctx, location, "")
	}
	before := len(b.Files)
	err := doublestar.GlobWalk(os.DirFS(base), pattern, func(name string, _ fs.DirEntry) error {
		if isHidden(name) || isNote(strings.ToLower(path.Base(name))) {
			return nil
		}
		return b.list(ctx, filepath.Join(base, name), name)
	})
	if errors.Is(err, doublestar.ErrBadPattern) || err == nil && len(b.Files) == before {
		return fault.Inputf("no file matches %s", location)
	}
	return err
}

func (b *Bundle) list(ctx context.Context, location, below string) error {
	info, err := os.Stat(location)
	if err != nil {
		return cannotOpen(location, err)
	}
	if info.IsDir() || below != "" {
		if err := checkAbove(location); err != nil {
			return err
		}
	}
	switch {
	case info.IsDir():
		return b.listFolder(location, below)
	case !info.Mode().IsRegular():
		return fault.Inputf("%s is a pipe or a device; save the data as a file", location)
	}
	file := b.onDisk(location, info)
	file.Below, file.Chosen = below, true
	return b.listFile(ctx, file)
}

func (b *Bundle) onDisk(location string, info fs.FileInfo) File {
	return File{Path: location, Size: info.Size(), packed: info.Size(), open: func() (io.ReadCloser, error) {
		b.opened[location] = info
		return os.Open(location)
	}}
}

func cannotOpen(location string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fault.Inputf("cannot open %s: %w", location, err)
}

// add lists a file that is called name within a folder or an archive, unless it is hidden.
func (b *Bundle) add(root File, name string, file File) error {
	name = path.Clean("/" + name)[1:]
	file.Path, file.Below = filepath.Join(root.Path, name), path.Join(root.Below, name)
	if err := checkVersioned(root.Path, file.Path); err != nil || isHidden(name) {
		return err
	}
	if len(b.Files) == MaxFiles {
		return fault.Inputf("%s holds more than the limit of %d files; name a folder that holds the data set alone", root.Path, MaxFiles)
	}
	b.Files = append(b.Files, file)
	return nil
}

func isHidden(name string) bool {
	return name != "." && (strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/_") || name == "lost+found")
}

// listFile lists the members of an archive, or else the file itself.
func (b *Bundle) listFile(ctx context.Context, file File) error {
	stream, err := file.Open()
	if err != nil {
		return err
	}
	switch head, _ := stream.Peek(512); { // whoever reads the file meets the same error
	case stream.plain != nil && bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return b.listZip(stream)
	case len(head) == 512 && bytes.HasPrefix(head[257:], []byte("ustar")) && bytes.IndexByte(head, 0) >= 0:
		return b.listTar(ctx, stream)
	}
	b.Files = append(b.Files, file)
	return stream.Close()
}

func (b *Bundle) listZip(stream *Stream) error {
	b.closers = append(b.closers, stream)
	root := stream.File
	archive, err := zip.NewReader(stream.plain, root.Size)
	if err != nil {
		return damaged(root.Path, err)
	}
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "META-INF/manifest.xml" {
			return fault.Inputf("%s is a spreadsheet's own format; save the sheet as CSV", root.Path)
		}
		if member.Mode().IsRegular() && err == nil {
			err = b.add(root, member.Name, File{Size: int64(member.UncompressedSize64), packed: int64(member.CompressedSize64), open: member.Open})
		}
	}
	return err
}
