package table

import (
	"bytes"
	"encoding/json"

	"github.com/meander/meander/internal/base/fault"
)

// jsonLines is one JSON object a line. Its columns are the keys of the first
// objects. It checks the values that are asked for, and only finds the end of
// the others, which is what makes it several times faster than a JSON decoder.
type jsonLines struct {
	keys   []string // as they are spelled
	nested bool
}

// member is a key and its value, without their quotes. null has an empty value.
type member struct{ key, value field }

// isJSON looks at two lines, so that a stray first one is reported as a bad row.
func isJSON(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), newline)
	opensObject := func(text []byte) bool {
		inside, found := bytes.CutPrefix(bytes.TrimLeft(text, "[ \t\r\n"), []byte("{"))
		return found && bytes.HasPrefix(bytes.TrimSpace(inside), []byte(`"`))
	}
	return opensObject(head) || bytes.IndexByte(first, '"') < 0 && opensObject(rest)
}

func (t *Table) sniffJSON(c *chunker, head []byte) (int, error) {
	j := &jsonLines{nested: t.options.Nested}
	c.grammar, t.Format = j, t.Format+"JSON lines"
	columns := map[string]int{}
	for line := range bytes.Lines(head) {
		if len(t.Sample) == sampleRows || len(j.keys) > MaxFields {
			break
		}
		members, _ := object(nil, line, 0)
		var row []string
		for _, m := range members {
			key := string(line[m.key.From:m.key.To])
			if _, known := columns[key]; !known {
				columns[key] = len(j.keys)
				j.keys, t.Names = append(j.keys, key), append(t.Names, decodeJSON(key))
			}
			row = append(row, make([]string, len(j.keys)-len(row))...)
			row[columns[key]] = string(line[m.value.From:m.value.To])
		}
		if row != nil {
			t.Sample = append(t.Sample, row)
		}
	}
	if t.Width = len(j.keys); t.Width > MaxFields {
		return 0, t.tooWide()
	}
	if t.Width == 0 || bytes.TrimSpace(head)[0] == '[' {
		return 0, fault.Inputf("%s is JSON, but not one whole object a line; an array converts with: jq -c '.[]'", t.Path)
	}
	for i, row := range t.Sample {
		t.Sample[i] = append(row, make([]string, t.Width-len(row))...)
	}
	return 0, nil
}

// decodeJSON undoes the escapes of a key, or leaves it as it is if they are wrong.
func decodeJSON(key string) string {
	_ = json.Unmarshal([]byte(`"`+key+`"`), &key)
	return key
}

func (j *jsonLines) whole(lines []byte, _ bool) int { return len(lines) }

func (j *jsonLines) newSplitter(b *Batch, columns []int) splitter {
	var members []member
	return func(at, end int) int {
		for lines := b.Data[:end]; at < end && b.Len < BatchRows; {
			start := at
			at += bytes.IndexByte(lines[at:], '\n') + 1
			if lines[skipBlanks(lines, start)] == '\n' {
				continue
			}
			b.starts[b.Len] = uint32(start)
			var ok bool
			if members, ok = object(members[:0], lines[:at], start); !ok {
				b.rejectLine("the line is not one whole JSON object: it is cut off or malformed")
			} else {
				for i, column := range columns {
					b.Columns[i].Spans[b.Len] = j.value(b, members, j.keys[column])
				}
			}
			b.Len++
		}
		return at
	}
}

// value returns the text of a key's value, which is empty if there is none.
func (j *jsonLines) value(b *Batch, members []member, key string) Span {
	for i := range members {
		m := &members[i]
		if int(m.key.To-m.key.From) != len(key) || string(b.Data[m.key.From:m.key.To]) != key {
			continue
		}
		switch {
		case m.value.spelling == nested && !j.nested:
			b.Reject(b.Len, "%s holds an array or an object, not one value", Quote(key))
		case m.value.spelling == escaped && bytes.IndexByte(b.Data[m.value.From:m.value.To], '\\') >= 0:
			var text string
			if err := json.Unmarshal(b.Data[m.value.From-1:m.value.To+1], &text); err != nil {
				b.Reject(b.Len, "%s is not a JSON string: %w", Quote(key), err)
			}
			return b.keep([]byte(text))
		}
		return m.value.Span
	}
	return Span{}
}

// object appends the members of the object that fills line[at:]. The line ends
// in a line feed, which stops every loop below.
func object(members []member, line []byte, at int) (_ []member, ok bool) {
	if at = skipBlanks(line, at); line[at] != '{' {
		return nil, false
	}
	for {
		var m member
		if at = skipBlanks(line, at+1); line[at] == '}' {
			break
		}
		if line[at] != '"' {
			return nil, false
		}
		m.key, at = jsonString(line, at)
		if at = skipBlanks(line, at); line[at] != ':' {
			return nil, false
		}
		start := skipBlanks(line, at+1)
		if m.value, at = jsonValue(line, start); at == start {
			return nil, false
		}
		if len(members) <= MaxFields {
			members = append(members, m)
		}
		if at = skipBlanks(line, at); line[at] == '}' {
			break
		} else if line[at] != ',' {
			return nil, false
		}
	}
	return members, line[skipBlanks(line, at+1)] == '\n'
}

func skipBlanks(line []byte, at int) int {
	for line[at] <= ' ' && line[at] != '\n' {
		at++
	}
	return at
}

// jsonString reads the string that opens at line[open], and returns what follows
// it. One that stays open takes the rest of the line.
func jsonString(line []byte, open int) (field, int) {
	for at := open + 1; ; at++ {
		next := bytes.IndexByte(line[at:], '"')
		if next < 0 {
			return field{}, len(line) - 1
		}
		at += next
		backslashes := 0
		for line[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return field{Span{uint32(open + 1), uint32(at)}, escaped}, at + 1
		}
	}
}

func jsonValue(line []byte, start int) (field, int) {
	at := start
	switch line[at] {
	case '"':
		return jsonString(line, at)
	case '{', '[':
		for depth := 0; line[at] != '\n' && (depth > 0 || at == start); {
			switch line[at] {
			case '"':
				_, at = jsonString(line, at)
				continue
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			}
			at++
		}
		return field{Span{uint32(start), uint32(at)}, nested}, at
	}
	for line[at] > '"' && line[at] != ',' && line[at] != '}' {
		at++
	}
	// Python writes NaN where it has no value.
	if word := line[start:at]; string(word) == "null" || string(word) == "NaN" {
		return field{}, at
	}
	return field{Span: Span{uint32(start), uint32(at)}}, at
}
