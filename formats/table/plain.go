package table

import (
	"bytes"
	"slices"

	"github.com/meander/meander/internal/numeric/vec"
)

// Most rows are plain: of the right width, with no quote, and with no blanks
// round a value. This file splits a window of such rows in a few tight loops.
// It is the fast twin of [delimited.row], to which it leaves any other window.

// windowBytes is the longest window. It has too few lines to overfill a batch.
const windowBytes = BatchRows

// marks is where a window has a line feed or a delimiter's byte.
type marks [windowBytes]uint16

// plain adds the rows of a window that begins at Data[at], if they are all plain.
func (d *delimited) plain(b *Batch, m *marks, window []byte, at int) bool {
	width, rows := len(d.delimiter), bytes.Count(window, newline)
	if rows == 0 || width > 2 || d.delimiter[0] != d.delimiter[width-1] || bytes.IndexByte(window, '"') >= 0 {
		return false
	}
	stride := (d.most-d.unwritten-1)*width + 1
	found := vec.FindBytes(m[:], window, d.delimiter[0], '\n')
	if len(found) != rows*stride || width == 2 && !paired(found, stride) || d.delimiter == " " && hasRun(window) {
		return false
	}
	if b.Len+rows > BatchRows {
		_ = b.flush() // the error comes again at the end of the piece
	}
	starts := b.starts[b.Len:][:rows]
	if !endRows(window, found, stride, uint32(at), starts) {
		return false
	}
	blanks := slices.ContainsFunc([]byte(" \t\r"), func(c byte) bool { return d.isBlank(c) && bytes.IndexByte(window, c) >= 0 })
	for _, c := range b.stored {
		spans, field := c.Spans[b.Len:][:rows], c.number-d.unwritten
		switch {
		case field < 0:
			for row := range spans {
				spans[row] = b.section
			}
			continue
		case field == 0:
			for row, start := range starts {
				spans[row] = Span{From: start, To: uint32(at) + uint32(found[row*stride])}
			}
		default:
			between(found[field*width-1:], stride, uint32(at), spans)
		}
		if blanks && !bare(b.Data, spans) {
			return false
		}
	}
	b.Len += rows
	return true
}

// hasRun reports whether a window may have several blanks in a row.
func hasRun(window []byte) bool {
	return bytes.Contains(window, []byte("  ")) || bytes.Contains(window, []byte(" \r")) || bytes.IndexByte(window, '\t') >= 0
}

// paired reports whether each row's marks, but for the last, come in adjacent pairs.
func paired(found []uint16, stride int) bool {
	for first := 0; first < stride-1; first += 2 {
		for at := first + 1; at < len(found); at += stride {
			if found[at-1]+1 != found[at] {
				return false
			}
		}
	}
	return true
}

// endRows checks that each row's last mark is its line feed, and that it starts
// with neither a mark nor what may be a comment. It notes where the rows start, and moves the last marks
// before any carriage return.
func endRows(window []byte, found []uint16, stride int, base uint32, starts []uint32) bool {
	start := uint16(0)
	for row := range starts {
		last := &found[row*stride+stride-1]
		if window[*last] != '\n' || found[row*stride] == start || window[start] <= '%' {
			return false
		}
		starts[row], start = base+uint32(start), *last+1
		if window[*last-1] == '\r' {
			*last--
		}
	}
	return true
}

// between sets each span to what lies between a mark and the next.
func between(found []uint16, stride int, base uint32, spans []Span) {
	for row := range spans {
		spans[row] = Span{From: base + uint32(found[row*stride]) + 1, To: base + uint32(found[row*stride+1])}
	}
}

// bare reports whether every span has something, and no blank at either end.
func bare(data []byte, spans []Span) bool {
	for _, span := range spans {
		if span.From == span.To || data[span.From] <= ' ' || data[span.To-1] <= ' ' {
			return false
		}
	}
	return true
}
