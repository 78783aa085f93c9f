package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

// jsonLines is one JSON object a line. Its columns are the keys of the first
// objects, and those of inner objects, as in user.id. It checks the values that are asked for, and only finds the end of
// the others, which is what makes it several times faster than a JSON decoder.
type jsonLines struct {
	paths  [][]string // the keys that lead to each column, as they are spelled
	nested bool
}

// member is a key and its value, without their quotes. null has an empty value.
type member struct{ key, value field }

// isJSON looks at two lines, so that a stray first one is reported as a bad row.
func isJSON(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), newline)
	opensObject := func(text []byte) bool {
		inside, found := bytes.CutPrefix(bytes.TrimLeft(text, "[ \t\r\n"), []byte("{"))
		return found && bytes.IndexAny(bytes.TrimPrefix(bytes.TrimSpace(inside), []byte("u")), `"'`) == 0
	}
	return opensObject(head) || bytes.IndexByte(first, '"') < 0 && opensObject(rest)
}

func (t *Table) sniffJSON(c *chunker, head []byte) (int, error) {
	j := &jsonLines{nested: t.options.Nested}
	c.grammar, t.Format = j, "JSON lines"
	known, objects := map[string]bool{}, 0
	var add func(members []member, line []byte, path []string, name string)
	add = func(members []member, line []byte, path []string, name string) {
		for _, m := range members {
			key := string(line[m.key.From:m.key.To])
			path, name := append(slices.Clip(path), key), name
			if !strings.HasPrefix(key, "$") || name == "" { // MongoDB gives a value's type as in {"$date": "2024-01-31"}
				name = strings.TrimPrefix(name+"."+decodeJSON(key), ".")
			}
			if inner, _ := object(nil, line, int(m.value.From)); m.value.spelling == nested && len(inner) > 0 && len(path) < 3 {
				add(inner, line, path, name)
			} else if !known[name] {
				known[name], j.paths, t.Names = true, append(j.paths, path), append(t.Names, name)
			}
		}
	}
	for line := range bytes.Lines(head) {
		members, _ := object(nil, line, 0)
		add(members, line, nil, "")
		if objects += min(1, len(members)); objects == sampleRows || len(j.paths) > MaxFields {
			break
		}
	}
	switch quote := bytes.IndexAny(head, `"'`); {
	case objects == 0 && head[quote] == '\'':
		return 0, fault.Inputf("%s holds Python's dictionaries, which are neither JSON nor CSV; "+
			"convert each line with json.dumps(ast.literal_eval(line))", t.Path)
	case objects == 0 || bytes.TrimSpace(head)[0] == '[':
		return 0, fault.Inputf("%s is JSON, but not one whole object a line; an array converts with: jq -c '.[]'", t.Path)
	}
	return 0, nil
}

// decodeJSON undoes the escapes of a key, or leaves it as it is if they are wrong.
func decodeJSON(key string) string {
	_ = json.Unmarshal([]byte(`"`+key+`"`), &key)
	return key
}

func (j *jsonLines) whole(lines []byte, _ bool) int { return len(lines) }

func (j *jsonLines) newSplitter(b *Batch) splitter {
	var members []member
	return func(at, end int) int {
		for lines := b.Data[:end]; at < end && b.Len < BatchRows; {
			start := at
			at += bytes.IndexByte(lines[at:], '\n') + 1
			if lines[skipBlanks(lines, start)] == '\n' {
				continue
			}
			b.starts[b.Len] = uint32(start)
			var after int
			if members, after = object(members[:0], lines[:at], start); after != at-1 {
				b.rejectLine("the line is not one whole JSON object: it is cut off or malformed")
			} else {
				for _, c := range b.stored {
					c.Spans[b.Len] = j.value(b, members, j.paths[c.number])
				}
			}
			b.Len++
		}
		return at
	}
}

// value returns the text of a key's value, which is empty if there is none.
func (j *jsonLines) value(b *Batch, members []member, path []string) Span {
	key := path[0]
	for i := range members {
		m := &members[i]
		if int(m.key.To-m.key.From) != len(key) || string(b.Data[m.key.From:m.key.To]) != key {
			continue
		}
		switch {
		case m.value.spelling == nested && len(path) > 1:
			inner, _ := object(make([]member, 0, 8), b.Data, int(m.value.From))
			return j.value(b, inner, path[1:])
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

// object appends the members of the object at line[at:], and returns where the next thing
// begins, or -1. The line ends in a line feed, which stops every loop below.
func object(members []member, line []byte, at int) ([]member, int) {
	if at = skipBlanks(line, at); line[at] != '{' {
		return nil, -1
	}
	for {
		var m member
		if at = skipBlanks(line, at+1); line[at] == '}' {
			break
		}
		if line[at] != '"' {
			return nil, -1
		}
		m.key, at = jsonString(line, at)
		if at = skipBlanks(line, at); line[at] != ':' {
			return nil, -1
		}
		start := skipBlanks(line, at+1)
		if m.value, at = jsonValue(line, start); at == start {
			return nil, -1
		}
		if len(members) <= MaxFields {
			members = append(members, m)
		}
		if at = skipBlanks(line, at); line[at] == '}' {
			break
		} else if line[at] != ',' {
			return nil, -1
		}
	}
	return members, skipBlanks(line, at+1)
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
