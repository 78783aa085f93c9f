package bundle

import (
	"archive/tar"
	"context"
	"errors"
	"io"
)

// tape reads a tar, which can only be wound forwards. Opening members in the
// archive's order takes one pass; opening an earlier one starts again.
type tape struct {
	ctx     context.Context
	archive File
	stream  *Stream
	members *tar.Reader
	passed  int // the number of headers read
}

func (b *Bundle) listTar(ctx context.Context, archive File) error {
	t := &tape{ctx: ctx, archive: archive}
	b.closers = append(b.closers, t)
	for index := 0; ; index++ {
		header, err := t.wind(index)
		if errors.Is(err, io.EOF) {
			return t.checkEnd()
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		open := func() (io.ReadCloser, error) {
			_, err := t.wind(index)
			return io.NopCloser(t.members), err
		}
		file := File{Size: header.Size, packed: min(header.Size, archive.packed), open: open}
		if err := b.add(archive, header.Name, file); err != nil {
			return err
		}
	}
}

// wind goes to the start of a member, or returns io.EOF if there are fewer.
func (t *tape) wind(index int) (header *tar.Header, err error) {
	if t.stream == nil || index < t.passed {
		if err := t.rewind(); err != nil {
			return nil, err
		}
	}
	for ; t.passed <= index; t.passed++ {
		if header, err = t.members.Next(); errors.Is(err, io.EOF) {
			return nil, io.EOF
		} else if err != nil {
			return nil, damaged(t.archive.Path, err)
		}
	}
	return header, nil
}

func (t *tape) rewind() (err error) {
	if err := t.Close(); err != nil {
		return err
	}
	if t.stream, err = t.archive.Open(); err != nil {
		return err
	}
	t.members, t.passed = tar.NewReader(t), 0
	if file := t.stream.plain; file != nil { // which lets the reader seek past members
		t.members = tar.NewReader(io.NewSectionReader(file, 0, t.archive.Size))
	}
	return nil
}

// checkEnd reads past the last member, to where a compressor keeps its checksum.
func (t *tape) checkEnd() error {
	if t.stream.plain != nil {
		return nil
	}
	_, err := io.Copy(io.Discard, t)
	return err
}

// Read makes winding past a large member stop when the context ends.
func (t *tape) Read(p []byte) (int, error) {
	if t.ctx.Err() != nil {
		return 0, context.Cause(t.ctx)
	}
	return t.stream.Read(p)
}

func (t *tape) Close() error {
	stream := t.stream
	if t.stream = nil; stream == nil {
		return nil
	}
	return stream.Close()
}
