package table

import "bytes"

func (d *delimited) split(b *Batch, chunk []byte) {
	var m marks
	fields := make([]field, d.unwritten, d.most)
	for at := 0; at < len(chunk); {
		window := chunk[at:min(len(chunk), at+windowBytes)]
		window = window[:bytes.LastIndexByte(window, '\n')+1]
		if d.plain(b, &m, window, at) {
			at += len(window)
			continue
		}
		for stop := at + max(1, len(window)); at < stop; { // a long line leaves the window empty
			fields, at = d.anyRow(b, fields[:d.unwritten], chunk, at)
		}
	}
}

// anyRow is [delimited.row], but also adds the row to a batch, unless it is empty or a comment.
func (d *delimited) anyRow(b *Batch, fields []field, chunk []byte, at int) (_ []field, next int) {
	if isComment(chunk[at:]) {
		return fields, at + bytes.IndexByte(chunk[at:], '\n') + 1
	}
	fields, next = d.row(fields, chunk, at)
	switch written, last := fields[d.unwritten:], fields[len(fields)-1]; {
	case allEmpty(written):
	case d.unwritten > 0 && len(written) == 1 && chunk[last.To-1] == ':':
		b.section = Span{From: last.From, To: last.To - 1}
	case len(fields) < d.least:
		b.rejectLine(b.addLine(at), "the row ends after field %d of %d: it is cut off, or lacks a value", len(written), d.least-d.unwritten)
	case len(fields) > d.most && !d.greedy && !allEmpty(fields[d.most:]):
		b.rejectLine(b.addLine(at), "the row has %d fields, not %d: a value that holds %q needs quotes", len(written), d.most-d.unwritten, d.delimiter)
	default:
		if d.greedy {
			fields[d.least-1].To = last.To
		} else if d.unwritten > 0 {
			fields[0].Span = b.section
		}
		b.setFields(b.addLine(at), fields)
	}
	return fields, next
}

func (b *Batch) setFields(row int, fields []field) {
	for _, c := range b.stored {
		f := fields[c.number]
		switch c.Spans[row] = f.Span; f.spelling {
		case escaped:
			c.Spans[row] = keep(b, bytes.ReplaceAll(f.Of(b.Data), []byte(`""`), []byte(`"`)))
		case unclosed, undecided:
			b.Reject(row, "the quote in %s is never closed", Quote(f.Of(b.Data)))
		}
	}
}

// lastSection returns the name of the last section that begins in a chunk, or else the one before.
func lastSection(chunk, section []byte) []byte {
	for colon := bytes.IndexByte(chunk, ':'); colon >= 0; colon = bytes.IndexByte(chunk, ':') {
		end := colon + bytes.IndexByte(chunk[colon:], '\n')
		line := bytes.TrimSpace(chunk[bytes.LastIndexByte(chunk[:colon], '\n')+1 : end])
		if chunk = chunk[end:]; line[len(line)-1] == ':' && bytes.IndexByte(line, ',') < 0 {
			section = bytes.Clone(line[:len(line)-1])
		}
	}
	return section
}
