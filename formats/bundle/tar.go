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
	*Stream
	ctx     context.Context
	members *tar.Reader
	passed  int // the number of headers read
}

func (b *Bundle) listTar(ctx context.Context, stream *Stream) error {
	t := &tape{Stream: stream, ctx: ctx}
	b.closers = append(b.closers, t)
	for index := 0; ; index++ {
		header, err := t.wind(index)
		if errors.Is(err, io.EOF) && t.plain == nil {
			_, err = io.Copy(io.Discard, struct{ io.Reader }{t}) // to where a compressor keeps its checksum
			return err
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		open := func() (io.ReadCloser, error) {
			_, err := t.wind(index)
			return io.NopCloser(t.members), err
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = b.add(t.File, header.Name, File{Size: header.Size, packed: min(header.Size, t.File.packed), open: open})
		}
		if err != nil {
			return err
		}
	}
}

// wind goes to the start of a member, or returns io.EOF if there are fewer.
func (t *tape) wind(index int) (header *tar.Header, err error) {
	if index < t.passed {
		again, err := t.File.Open()
		if err != nil {
			return nil, err
		}
		_ = t.Close() // nothing was written
		t.Stream, t.passed = again, 0
	}
	if t.passed == 0 && t.plain != nil { // which lets the reader seek past members
		t.members = tar.NewReader(io.NewSectionReader(t.plain, 0, t.File.Size))
	} else if t.passed == 0 {
		t.members = tar.NewReader(t)
	}
	for ; t.passed <= index; t.passed++ {
		if header, err = t.members.Next(); errors.Is(err, io.EOF) {
			return nil, io.EOF
		} else if err != nil {
			return nil, damaged(t.File.Path, err)
		}
	}
	return header, nil
}

// Read makes winding past a large member stop when the context ends.
func (t *tape) Read(p []byte) (int, error) {
	if t.ctx.Err() != nil {
		return 0, context.Cause(t.ctx)
	}
	return t.Stream.Read(p)
}
