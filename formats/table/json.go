package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
)

// jsonLines is one JSON object a line. Its columns are the keys of the first
// objects, and those of inner objects, as in user.id.
//
// It checks the values that are asked for, and only finds the end of the others. JSON
// libraries are slower, or refuse Python's NaN and Infinity, or let a cut-off line pass.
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

func (t *Table) sniffJSON(c *chunker, head []byte) error {
	j := &jsonLines{nested: t.options.Nested}
	c.grammar, t.Format = j, "JSON lines"
	known, objects := map[string]bool{}, 0
	var add func(members []member, line []byte, path []string, name string)
	add = func(members []member, line []byte, path []string, name string) {
		for _, m := range members {
			key := string(m.key.Of(line))
			path, name := append(slices.Clip(path), key), name
			_ = json.Unmarshal([]byte(`"`+key+`"`), &key)   // wrong escapes stay as they are
			if !strings.HasPrefix(key, "$") || name == "" { // MongoDB gives a value's type as in {"$date": "2024-01-31"}
				name = strings.TrimPrefix(name+"."+key, ".")
			}
			if inner, _ := object(nil, line, int(m.value.From)); m.value.spelling == nested && len(inner) > 0 && len(path) < 3 {
				add(inner, line, path, name)
			} else if !known[name] {
				known[name], j.paths, t.Names = true, append(j.paths, path), append(t.Names, name)
			}
		}
	}
	for line := range bytes.Lines(head) {
		members, _ := object(nil, line, skipBlanks(line, 0))
		add(members, line, nil, "")
		if objects += min(1, len(members)); objects == sampleRows || len(j.paths) > MaxFields {
			break
		}
	}
	switch quote := bytes.IndexAny(head, `"'`); {
	case objects == 0 && head[quote] == '\'':
		return fault.Inputf("%s holds Python's dictionaries, which are neither JSON nor CSV; "+
			"convert each line with json.dumps(ast.literal_eval(line))", t.Path)
	case objects == 0 || bytes.TrimSpace(head)[0] == '[':
		return fault.Inputf("%s is JSON, but not one whole object a line; an array converts with: jq -c '.[]'", t.Path)
	}
	return nil
}

func (j *jsonLines) whole(lines []byte) int { return len(lines) }

func (j *jsonLines) split(b *Batch, chunk []byte) {
	var members []member
	var next, after int
	for at := 0; at < len(chunk); at = next {
		next = at + bytes.IndexByte(chunk[at:], '\n') + 1
		if at = skipBlanks(chunk, at); at == next-1 {
			continue
		}
		row := b.addLine(at)
		if members, after = object(members[:0], chunk[:next], at); after != next-1 || chunk[at] != '{' {
			b.rejectLine(row, "the line is not one whole JSON object: it is cut off or malformed")
			continue
		}
		for _, c := range b.stored {
			c.Spans[row] = j.value(b, row, members, j.paths[c.number])
		}
	}
}

// value returns the text of a key's value, which is empty if there is none.
func (j *jsonLines) value(b *Batch, row int, members []member, path []string) Span {
	key := path[0]
	for i := range members {
		switch m := &members[i]; {
		case int(m.key.To-m.key.From) != len(key) || string(m.key.Of(b.Data)) != key:
			continue
		case m.value.spelling == nested && len(path) > 1:
			inner, _ := object(make([]member, 0, 8), b.Data, int(m.value.From))
			return j.value(b, row, inner, path[1:])
		case m.value.spelling == nested && !j.nested:
			b.Reject(row, "%s holds an array or an object, not one value", Quote(key))
		case m.value.spelling == escaped && bytes.IndexByte(m.value.Of(b.Data), '\\') >= 0:
			var text string
			if err := json.Unmarshal(b.Data[m.value.From-1:m.value.To+1], &text); err != nil {
				b.Reject(row, "%s is not a JSON string: %w", Quote(key), err)
			}
			return keep(b, text)
		}
		return members[i].value.Span
	}
	return Span{}
}

// The functions below read what begins at line[at], and return where the next
// thing begins. The line ends in a line feed, which stops every loop.

// object appends an object's members. If it is malformed, the next thing is at -1.
func object(members []member, line []byte, at int) ([]member, int) {
	for mark := byte('{'); line[at] == mark; mark = ',' {
		if at = skipBlanks(line, at+1); line[at] != '"' {
			break
		}
		var m member
		if m.key, at = jsonString(line, at); line[at] != ':' {
			return nil, -1
		}
		start := skipBlanks(line, at+1)
		if m.value, at = jsonValue(line, start); at == start {
			return nil, -1
		}
		if len(members) <= MaxFields {
			members = append(members, m)
		}
	}
	if line[at] != '}' {
		return nil, -1
	}
	return members, skipBlanks(line, at+1)
}

func skipBlanks(line []byte, at int) int {
	for line[at] <= ' ' && line[at] != '\n' {
		at++
	}
	return at
}

// jsonString reads a string. One that stays open takes the rest of the line.
func jsonString(line []byte, at int) (field, int) {
	for start := at + 1; ; {
		next := bytes.IndexByte(line[at+1:], '"')
		if next < 0 {
			return field{}, len(line) - 1
		}
		at += 1 + next
		backslashes := 0
		for line[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return field{Span{From: uint32(start), To: uint32(at)}, escaped}, skipBlanks(line, at+1)
		}
	}
}

func jsonValue(line []byte, at int) (field, int) {
	start := at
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
		return field{Span{From: uint32(start), To: uint32(at)}, nested}, skipBlanks(line, at)
	}
	for line[at] > '"' && line[at] != ',' && line[at] != '}' {
		at++
	}
	// Python writes NaN where it has no value.
	if word := line[start:at]; string(word) == "null" || string(word) == "NaN" {
		start = at
	}
	return field{From: uint32(start), To: uint32(at)}, skipBlanks(line, at)
}
