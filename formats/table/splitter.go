package table

import "bytes"

// rowSplitter is one thread's splitter.
type rowSplitter struct {
	*delimited
	b     *Batch
	marks marks
	// fields is the current row. With sections, the first is not written in it.
	fields  []field
	written int // the position of the first written field
}

func (d *delimited) newSplitter(b *Batch) splitter {
	s := &rowSplitter{delimited: d, b: b, fields: make([]field, 1)}
	if d.sections {
		s.written = 1
	}
	return s.split
}

func (s *rowSplitter) split(at, end int) int {
	for data := s.b.Data; at < end; {
		window := data[at:min(end, at+windowBytes)]
		window = window[:bytes.LastIndexByte(window, '\n')+1]
		rows := bytes.Count(window, newline)
		if s.b.Len+max(1, rows) > BatchRows {
			break
		}
		stop := at + len(window)
		if rows > 0 && s.plain(at, stop, rows) {
			at = stop
			continue
		}
		for at = s.anyRow(at, end); at < stop; {
			at = s.anyRow(at, end)
		}
	}
	return at
}

// anyRow adds the row at Data[at:end], unless it is empty, and returns where the next begins.
func (s *rowSplitter) anyRow(at, end int) (next int) {
	b := s.b
	if isComment(b.Data[at:]) {
		return at + bytes.IndexByte(b.Data[at:], '\n') + 1
	}
	s.fields, next = s.row(s.fields[:s.written], b.Data[:end], at)
	row, written := s.fields, s.fields[s.written:]
	if allEmpty(written) {
		return next
	}
	if s.sections && len(written) == 1 && b.Data[written[0].To-1] == ':' {
		row[0].Span = Span{written[0].From, written[0].To - 1}
		return next
	}
	if b.starts[b.Len] = uint32(at); len(row) == s.least || s.fit(row) {
		for _, c := range b.stored {
			f := row[c.number]
			if f.spelling != verbatim {
				f.Span = unquote(b, f)
			}
			c.Spans[b.Len] = f.Span
		}
	}
	b.Len++
	return next
}

// fit makes do with a row of another width, or rejects it.
func (s *rowSplitter) fit(row []field) bool {
	d, b := s.delimited, s.b
	switch {
	case len(row) < d.least:
		b.rejectLine("the row ends after field %d of %d: it is cut off, or lacks a value", len(row)-s.written, d.least-s.written)
		return false
	case d.greedy:
		row[d.least-1].To = row[len(row)-1].To
	case len(row) > d.most && !allEmpty(row[d.most:]):
		b.rejectLine("the row has %d fields, not %d: a value that holds %q needs quotes", len(row)-s.written, d.most-s.written, d.delimiter)
		return false
	}
	return true
}

func unquote(b *Batch, f field) Span {
	text := b.Data[f.From:f.To]
	if f.spelling != escaped {
		b.Reject(b.Len, "the quote in %s is never closed", Quote(text))
		return f.Span
	}
	return b.keep(bytes.ReplaceAll(text, []byte(`""`), []byte(`"`)))
}

// lastSection returns a function that gives the last section line of all the
// chunks that it has seen.
func lastSection() func(chunk []byte) []byte {
	var last []byte
	return func(chunk []byte) []byte {
		for {
			colon := bytes.IndexByte(chunk, ':')
			if colon < 0 {
				return last
			}
			end := colon + bytes.IndexByte(chunk[colon:], '\n') + 1
			line := chunk[bytes.LastIndexByte(chunk[:colon], '\n')+1 : end]
			if bytes.HasSuffix(bytes.TrimSpace(line), []byte(":")) && bytes.IndexByte(line, ',') < 0 {
				last = append(last[:0], line...)
			}
			chunk = chunk[end:]
		}
	}
}
