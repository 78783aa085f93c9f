package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/meander/meander/internal/base/spelling"
)

// findHeader tells the rows of data from the comments, titles and header above them.
func (r *reading) findHeader(all []record, options Options) {
	data := func(rows []record) []record {
		return slices.DeleteFunc(slices.Clone(rows), func(row record) bool { return row.comment })
	}
	r.rows = data(all)
	width, stated := commonWidth(r.rows), options.Header != nil
	at := slices.IndexFunc(all, func(row record) bool {
		if !slices.ContainsFunc(row.fields, func(field string) bool { return strings.Trim(field, "0123456789.") != "" }) {
			return false // most rows are only numbers, and recognizing names is slow
		}
		known, _ := options.Recognize(row.fields)
		// A comment, or a title that is split at spaces, can have the names too.
		return known && (len(row.fields) == width || !row.comment && (r.delimiter != " " || len(row.fields) < width))
	})
	if r.known = at >= 0 && (!stated || *options.Header); r.known {
		r.header, r.rows = &all[at], data(all[at+1:])
		r.misplaced = len(r.rows) > 0 && slices.ContainsFunc(data(all[:at]), r.rows[0].resembles)
		return
	}
	// Lines of adjacency lists could pass for titles, which may also be above them.
	for r.adjacency = isAdjacency(r.rows, options.Adjacency); !r.adjacency && len(r.rows) > 1 && width > 1 && isTitle(r.rows[0].fields, r.rows[len(r.rows)-1].fields, width); {
		r.rows = r.rows[1:]
		r.adjacency = isAdjacency(r.rows, options.Adjacency)
	}
	if r.adjacency {
		return
	}
	if len(r.rows) > 1 && (strings.HasPrefix(all[0].fields[0], "MatrixMarket") || (!stated || *options.Header) && isSizes(r.rows[0].fields, r.rows[1:], width)) {
		r.rows = r.rows[1:]
		return
	}
	if len(r.rows) == 0 {
		return
	}
	first, below := r.rows[0], r.rows[1:]
	r.numbered = isNumbering(first.fields) && len(first.fields) == width && len(below) > 0
	// "0,1,2" can be data only above rows of its own kind, among which user 0 has more.
	plausible := r.numbered && spelling.IsNumber(first.fields[0]) && first.resembles(below[0]) && slices.ContainsFunc(below, func(row record) bool { return row.fields[0] == first.fields[0] })
	switch {
	case stated && !*options.Header:
	case stated, r.numbered && !plausible, isNames(first.fields, below, options):
		r.header, r.rows = &first, below
	case plausible && width == 2 && below[0].fields[0] == first.fields[0] && below[0].fields[1] > first.fields[1]: // edges in order
	case r.numbered:
		r.doubt = "the first row, " + Quote(strings.Join(first.fields, r.delimiter)) + ", could be a header or a row of data"
	}
}

// isComment reports whether a line begins with a mark, such as "# " or "%%", that begins no id.
func isComment(line []byte) bool {
	return (line[0] == '#' || line[0] == '%') && (line[1] == line[0] || line[1] == ' ' || line[1] == '\r' || line[1] == '\n')
}

// isTitle reports whether a row above the data is words alone, or has a mark
// that a later row lacks, and so is not the remains of a row.
func isTitle(fields, later []string, width int) bool {
	if slices.ContainsFunc([]string{"#", "%", "//", "sep="}, func(mark string) bool {
		return strings.HasPrefix(fields[0], mark) && !strings.HasPrefix(later[0], mark)
	}) {
		return true
	}
	if filled := trimEmpty(fields); len(filled) == 1 {
		return !hasDigit(filled[0]) || strings.Contains(filled[0], " ")
	}
	return len(fields) != width && !slices.ContainsFunc(fields, isValue)
}

// isNumbering reports whether a row counts the columns, as pandas, R and Spark do
// for want of names: 0,1,2 or V1,V2,V3 or _c0,_c1,_c2, perhaps after that of an index.
func isNumbering(fields []string) bool {
	if fields = trimEmpty(fields); fields[0] == "" {
		fields = fields[1:]
	}
	prefix, from := fields[0][:max(0, strings.IndexAny(fields[0], "01"))], 0
	if prefix != "" && fields[0] == prefix+"1" {
		from = 1
	}
	for i, field := range fields {
		if n, err := strconv.ParseFloat(strings.TrimPrefix(field, prefix), 64); err != nil || n != float64(from+i) || !strings.HasPrefix(field, prefix) {
			return false
		}
	}
	return len(fields) > 1 && !hasDigit(prefix)
}

// isSizes reports whether a row gives the numbers of users, items or rows below
// it: it bounds their ids, and is of another width or ends in a number beyond theirs.
func isSizes(first []string, below []record, width int) bool {
	sizes, most := make([]float64, len(first)), make([]float64, len(first))
	for i, field := range first {
		sizes[i], _ = spelling.Number([]byte(field), false)
		for _, row := range below {
			value, _ := spelling.Number([]byte(row.fields[min(i, len(row.fields)-1)]), false)
			most[i] = max(most[i], value)
		}
	}
	last, rows := len(first)-1, float64(len(below))
	counts := sizes[last] >= max(rows, slices.Max(sizes)) && (last == 0 || last == 2 && sizes[2] > 2*most[2])
	bounds := last > 0 && last < 3 && sizes[0] >= max(1, most[0]) && sizes[1] >= max(1, most[1])
	return rows >= 10 && (len(first) != width && (counts || bounds) || counts && last == 2 && (bounds || slices.Min(sizes) > 1 && most[2] <= 10 && sizes[2] > 100))
}

// isNames reports whether the first row holds names, though not the needed ones.
func isNames(first []string, below []record, options Options) bool {
	_, some := options.Recognize(first)
	if slices.ContainsFunc(first, isValue) { // unless they are the items of a matrix
		_, named := options.Recognize(first[:1])
		return named && len(first) > 2
	}
	for column := range first {
		values, coded := 0, 0
		for _, row := range below {
			if column < len(row.fields) && hasDigit(row.fields[column]) {
				if coded++; isValue(row.fields[column]) {
					values++
				}
			}
		}
		some = some || 2*values > len(below) || coded > 0 && coded == len(below) && !slices.ContainsFunc(first, hasDigit)
	}
	return some
}

// resembles reports whether two rows have digits, and the same kind of value in each field.
func (r record) resembles(other record) bool {
	return slices.ContainsFunc(r.fields, hasDigit) && slices.EqualFunc(r.fields, other.fields, func(a, b string) bool {
		return hasDigit(a) == hasDigit(b) && isValue(a) == isValue(b) && spelling.IsTime(a) == spelling.IsTime(b)
	})
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func isValue(text string) bool { return spelling.IsNumber(text) || spelling.IsTime(text) }
