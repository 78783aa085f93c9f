package lists

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/meander/meander/internal/base/fault"
)

// textWriter writes a line for each row. An item's id is quoted only once.
type textWriter struct {
	Options
	to *bufio.Writer // keeps its first error until Flush
	// before has the text in front of the owner, rank, item, score and source.
	before [5]string
	end    string // of a line
	// sources has each one as it is written.
	sources [len(sources)]string
	quote   func(id []byte) ([]byte, error)
	quoted  [][]byte // by item
}

func newText(to io.Writer, o Options) *textWriter {
	return &textWriter{Options: o, to: bufio.NewWriterSize(to, 1<<16), sources: sources, quoted: make([][]byte, o.ItemIDs.Len())}
}

func newCSV(to io.Writer, o Options) Writer {
	w := newText(to, o)
	w.before, w.end = [...]string{"", ",", ",", ",", ","}, "\n"
	owner, item, score, source := o.names()
	header := []string{owner, "rank", item, score}
	if o.Sources {
		header = append(header, source)
	}
	_, _ = w.to.WriteString(strings.Join(header, ",") + "\n")
	var field bytes.Buffer
	fields := csv.NewWriter(&field)
	w.quote = func(id []byte) ([]byte, error) {
		if IsFormula(string(id)) {
			return nil, fault.Inputf("a spreadsheet would run the id %q as a formula, and ids are never altered; export to .parquet or .jsonl", id)
		}
		field.Reset()
		err := fields.WriteAll([][]string{{string(id)}})
		return bytes.Clone(bytes.TrimSuffix(field.Bytes(), []byte("\n"))), err
	}
	return w
}

// IsFormula reports whether a spreadsheet would run a CSV field. A negative whole
// number is only a number.
func IsFormula(field string) bool {
	field = strings.TrimLeft(field, " ")
	if digits, negative := strings.CutPrefix(field, "-"); negative && digits != "" && strings.Trim(digits, "0123456789") == "" {
		return false
	}
	return field != "" && strings.ContainsAny(field[:1], "=+-@\t\r\n")
}

func newJSONLines(to io.Writer, o Options) Writer {
	w := newText(to, o)
	owner, item, score, source := o.names()
	w.before, w.end = [...]string{`{"` + owner + `":`, `,"rank":`, `,"` + item + `":`, `,"` + score + `":`, `,"` + source + `":`}, "}\n"
	for n, name := range sources {
		w.sources[n] = strconv.Quote(name)
	}
	w.quote = func(id []byte) ([]byte, error) {
		if !utf8.Valid(id) {
			return nil, fault.Inputf("JSON cannot hold the id %q, which is not UTF-8; name the data set's encoding, or export to .csv", id)
		}
		return json.Marshal(string(id))
	}
	return w
}

func (w *textWriter) Add(list List) error {
	owner, err := w.quote(list.Owner)
	for _, item := range list.Items {
		if err == nil && w.quoted[item] == nil {
			w.quoted[item], err = w.quote(w.ItemIDs.At(item))
		}
	}
	if err != nil {
		return err
	}
	if w.Nested {
		return w.writeNested(owner, &list)
	}
	for at := range list.Items {
		line := append(append(w.to.AvailableBuffer(), w.before[0]...), owner...)
		line = strconv.AppendInt(append(line, w.before[1]...), int64(at+1), 10)
		for field := range w.fields() {
			line = w.appendField(append(line, w.before[2+field]...), field, &list, at)
		}
		if _, err := w.to.Write(append(line, w.end...)); err != nil {
			return err
		}
	}
	return nil
}

func (w *textWriter) writeNested(owner []byte, list *List) error {
	line := append(append(w.to.AvailableBuffer(), w.before[0]...), owner...)
	for field := range w.fields() {
		line = append(append(line, w.before[2+field]...), '[')
		for at := range list.Items {
			if at > 0 {
				line = append(line, ',')
			}
			line = w.appendField(line, field, list, at)
		}
		line = append(line, ']')
	}
	_, err := w.to.Write(append(line, w.end...))
	return err
}

// fields returns how many values a listed item has: its id, its score and perhaps its source.
func (w *textWriter) fields() int {
	if w.Sources {
		return 3
	}
	return 2
}

func (w *textWriter) appendField(line []byte, field int, list *List, at int) []byte {
	switch field {
	case 0:
		return append(line, w.quoted[list.Items[at]]...)
	case 1:
		return strconv.AppendFloat(line, float64(list.Scores[at]), 'g', -1, 32)
	}
	return append(line, w.sources[list.source(at)]...)
}

func (w *textWriter) Close() error { return w.to.Flush() }
