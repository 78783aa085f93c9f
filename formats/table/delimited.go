package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// MaxFields is the most fields that a row of text may have.
const MaxFields = 1 << 16

// delimited is CSV and its kin. Blanks round a field are not part of it, and a
// delimiter that is a space stands for a run of them.
//
// Quotes are those of RFC 4180 where they enclose a whole field. Anywhere else
// they are characters like any other, as in 12" or "Weird Al" Yankovic.
type delimited struct {
	delimiter string
	// A row has at least least fields, and nothing in any after the first most.
	least, most int
	greedy      bool // the last field takes the rest of the line
	// unwritten is 1 in the Netflix Prize layout, where a line such as "17:" begins
	// a section, and gives the first field of the rows below it.
	unwritten int
}

// field is where a value is written, without its quotes.
type field struct {
	Span
	spelling uint8
}

// How a field is spelled.
const (
	verbatim  = iota
	escaped   // with escapes to undo
	unclosed  // after a quote that its line does not close
	undecided // unclosed, but more text may yet close it
	nested    // as a JSON array or object
)

func (d *delimited) isBlank(c byte) bool {
	return (c == ' ' || c == '\r' || c == '\t') && (c != d.delimiter[0] || d.delimiter == " ")
}

// row appends the fields of the row at lines[at:], and returns where the next row
// begins. lines ends in a line feed, and has capacity for padding.
func (d *delimited) row(fields []field, lines []byte, at int) ([]field, int) {
	padded, first := lines[:len(lines)+padding], uint64(d.delimiter[0])*ones
	for {
		f, end := field{}, -1
		if lines[at] <= '"' {
			for d.isBlank(lines[at]) {
				at++
			}
			if lines[at] == '"' {
				f, end = d.quoted(lines, at)
			}
		}
		if end < 0 {
			for end = at; ; end++ {
				if found := markWord(padded[end:], first); found == 0 {
					end += 7
				} else if end += bits.TrailingZeros64(found) / 8; len(d.delimiter) == 1 || d.ends(lines, end) {
					break
				}
			}
			to := end
			for to > at && lines[to-1] <= ' ' && d.isBlank(lines[to-1]) {
				to--
			}
			f.Span = Span{From: uint32(at), To: uint32(to)}
		}
		if len(fields) <= MaxFields {
			fields = append(fields, f)
		}
		if lines[end] == '\n' {
			return fields, end + 1
		}
		at = end + len(d.delimiter)
	}
}

// Words of eight equal bytes.
const (
	ones  = 0x0101010101010101
	lows  = 0x7f * ones
	highs = 0x80 * ones
)

// markWord has the high bit set for each of eight bytes that is a line feed, or the byte that fills delimiter.
func markWord(text []byte, delimiter uint64) uint64 {
	word := binary.LittleEndian.Uint64(text)
	x, y := word^delimiter, word^'\n'*ones
	return ^((x&lows + lows | x) & (y&lows + lows | y)) & highs
}

// ends reports whether a field ends at lines[at].
func (d *delimited) ends(lines []byte, at int) bool {
	return lines[at] == '\n' || lines[at] == d.delimiter[0] && (len(d.delimiter) == 1 || bytes.HasPrefix(lines[at:], []byte(d.delimiter)))
}

// quoted reads a field that begins with the quote at lines[open], and returns
// where it ends. If the quote encloses no field, that is -1.
func (d *delimited) quoted(lines []byte, open int) (f field, end int) {
	closing := open + 1
	for {
		next := bytes.IndexByte(lines[closing:], '"')
		if next < 0 {
			return field{spelling: undecided}, -1
		}
		if closing += next; lines[closing+1] != '"' {
			break
		}
		closing, f.spelling = closing+2, escaped
	}
	for end = closing + 1; !d.ends(lines, end) && d.isBlank(lines[end]); {
		end++
	}
	inside := lines[open+1 : closing]
	// Much tab-separated text is written without quoting. Two stray quotes there
	// must not swallow the rows between them.
	swallows := d.delimiter == "\t" && bytes.Contains(inside, newline) && bytes.Count(inside, []byte("\t")) >= max(1, d.least-1)
	if d.ends(lines, end) && !swallows {
		f.Span = Span{From: uint32(open + 1), To: uint32(closing)}
		return f, end
	}
	if bytes.Contains(inside, newline) {
		return field{spelling: unclosed}, -1
	}
	return field{}, -1
}

func (d *delimited) whole(lines []byte) int {
	if bytes.IndexByte(lines, '"') < 0 {
		return len(lines)
	}
	var fields []field
	for next := 0; next < len(lines); {
		at := next
		if next += bytes.IndexByte(lines[at:], '\n') + 1; d.closesAll(lines[at:next]) {
			continue
		}
		if fields, next = d.row(fields[:0], lines, at); isUndecided(fields) {
			return at
		}
	}
	return len(lines)
}

// closesAll is a quick test that a line leaves no quote open. It may deny that
// wrongly. An open quote is the line's last, or is followed only by doubled ones.
func (d *delimited) closesAll(line []byte) bool {
	if bytes.IndexByte(line, '"') < 0 {
		return true
	}
	last := bytes.LastIndexByte(line, '"')
	return last > 0 && line[last-1] > '"' && line[last-1] != d.delimiter[len(d.delimiter)-1]
}

func isUndecided(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.spelling == undecided })
}

func allEmpty(fields []field) bool {
	return !slices.ContainsFunc(fields, func(f field) bool { return f.From < f.To })
}
