// Package seal gives a file a checksum that lives inside it, so that it can be
// checked with nothing else at hand and stays valid Arrow or Parquet.
//
// The file's footer carries [Blank] as a value of its metadata:
//
//	… body … footer … meander-xxh64:0000000000000000 … end
//
// The sixteen digits after the last such prefix are then replaced with the
// XXH64 of the whole file as it was with zeros there.
package seal

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"

	"github.com/meander/meander/internal/base/fault"
)

const (
	prefix = "meander-xxh64:"
	zeros  = "0000000000000000"

	// Key is the metadata key of the checksum.
	Key = "meander.checksum"
	// Blank is the value to write under [Key].
	Blank = prefix + zeros
)

// Writer passes a file through, and fills in its checksum.
type Writer struct {
	to     io.Writer
	digest *xxhash.Digest
	footer *bytes.Buffer
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer) *Writer { return &Writer{to: w, digest: xxhash.New()} }

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	_, _ = w.digest.Write(p) // a digest cannot fail
	if w.footer != nil {
		return w.footer.Write(p)
	}
	return w.to.Write(p)
}

// Finish calls writeFooter, which must write the end of the file to w with
// [Blank] in it, and returns the checksum.
func (w *Writer) Finish(writeFooter func() error) (string, error) {
	w.footer = new(bytes.Buffer)
	if err := writeFooter(); err != nil {
		return "", err
	}
	footer := w.footer.Bytes()
	at := digitsAt(footer)
	if at < 0 {
		return "", errors.New("the footer has no place for its checksum")
	}
	sum := text(w.digest)
	copy(footer[at:], sum)
	_, err := w.to.Write(footer)
	return sum, err
}

// Verify returns a file's checksum, or a fault.ErrDamaged if its bytes do not match it.
func Verify(file []byte) (string, error) { return VerifyInPieces(file, func(int64) {}) }

// VerifyInPieces is [Verify], and tells reached each offset from which it reads on.
func VerifyInPieces(file []byte, reached func(offset int64)) (string, error) {
	const piece = 1 << 20
	at := digitsAt(file)
	if at < 0 {
		return "", fault.Damagedf("it has no checksum, so it is cut short or not meander's")
	}
	digest, end := xxhash.New(), at+len(zeros)
	for from := 0; from < at; from += piece {
		reached(int64(from))
		_, _ = digest.Write(file[from:min(from+piece, at)]) // a digest cannot fail
	}
	_, _ = digest.WriteString(zeros)
	_, _ = digest.Write(file[end:])
	sum := text(digest)
	if sum != string(file[at:end]) {
		return "", fault.Damagedf("its bytes do not match its checksum")
	}
	return sum, nil
}

// digitsAt returns where the checksum's digits start, or -1.
func digitsAt(file []byte) int {
	at := bytes.LastIndex(file, []byte(prefix))
	if at < 0 || at+len(Blank) > len(file) {
		return -1
	}
	return at + len(prefix)
}

func text(digest *xxhash.Digest) string { return fmt.Sprintf("%016x", digest.Sum64()) }
