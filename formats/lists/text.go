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

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
)

// textWriter writes a line for each row. An item's id is quoted only once.
type textWriter struct {
	to               *bufio.Writer // keeps its first error until Flush
	userIDs, itemIDs array.Strings
	// around has the text before each of the four fields, and after the last.
	around [5]string
	quote  func(id []byte) ([]byte, error)
	quoted [][]byte // by item
}

func newText(to io.Writer, userIDs, itemIDs array.Strings) *textWriter {
	return &textWriter{to: bufio.NewWriterSize(to, 1<<16), userIDs: userIDs, itemIDs: itemIDs, quoted: make([][]byte, itemIDs.Len())}
}

func newCSV(to io.Writer, userIDs, itemIDs array.Strings) Writer {
	w := newText(to, userIDs, itemIDs)
	w.around = [...]string{"", ",", ",", ",", "\n"}
	_, _ = w.to.WriteString("user,rank,item,score\n")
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

func newJSONLines(to io.Writer, userIDs, itemIDs array.Strings) Writer {
	w := newText(to, userIDs, itemIDs)
	w.around = [...]string{`{"user":`, `,"rank":`, `,"item":`, `,"score":`, "}\n"}
	w.quote = func(id []byte) ([]byte, error) {
		if !utf8.Valid(id) {
			return nil, fault.Inputf("JSON cannot hold the id %q, which is not UTF-8; name the data set's encoding, or export to .csv", id)
		}
		return json.Marshal(string(id))
	}
	return w
}

func (w *textWriter) Add(user uint32, items []uint32, scores []float32) error {
	userID, err := w.quote(w.userIDs.At(user))
	if err != nil {
		return err
	}
	for n, item := range items {
		if w.quoted[item] == nil {
			if w.quoted[item], err = w.quote(w.itemIDs.At(item)); err != nil {
				return err
			}
		}
		line := append(append(w.to.AvailableBuffer(), w.around[0]...), userID...)
		line = strconv.AppendInt(append(line, w.around[1]...), int64(n+1), 10)
		line = append(append(line, w.around[2]...), w.quoted[item]...)
		line = strconv.AppendFloat(append(line, w.around[3]...), float64(scores[n]), 'g', -1, 32)
		if _, err := w.to.Write(append(line, w.around[4]...)); err != nil {
			return err
		}
	}
	return nil
}

func (w *textWriter) Close() error { return w.to.Flush() }
