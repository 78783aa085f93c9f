package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// splitAll spells the rows that a splitter makes of a text's first and third fields.
func splitAll(d *delimited, text string, fast bool) (rows []string) {
	b := (&Table{Stored: 4, lines: true}).newBatch([]int{2, 0}, func(b *Batch) error {
		for row := range b.Len {
			rows = append(rows, fmt.Sprintf("line %d: %q %q %v", b.Position(row), b.Text(0, row), b.Text(1, row), b.Rejected[row]))
		}
		return nil
	})
	b.Data = []byte(text + strings.Repeat(d.delimiter, padding))[:len(text)]
	if chunk := b.Data; fast {
		d.split(b, chunk)
	} else {
		for at := 0; at < len(chunk); {
			_, at = d.anyRow(b, nil, chunk, at)
		}
	}
	_ = b.flush() // whose function returns no error
	return rows
}

// FuzzPlain holds the fast ways of splitting text to the general one.
func FuzzPlain(f *testing.F) {
	for which, delimiter := range delimiters {
		for _, text := range []string{
			"1,2,3,4\n5,,7,\r\n", "1,2,3\n4,5,6,7,8\n", " 1,2,3 ,4\n", "1,2,3,4\n,,,\n", "1,\"2,\",4\n", "1:2,3,4:\n", "1,2,3,4\n# 1,2,3,4\n", "1,\r,3\n", "a\"b,\"c\n\",4\n",
			strings.Repeat("1,2,3,4\r\n", 3000), strings.Repeat("x", 3000) + ",2,3,4\n",
		} {
			f.Add(strings.ReplaceAll(text, ",", delimiter), uint8(which), true)
			f.Add(strings.ReplaceAll(text, ",", delimiter), uint8(which), false)
		}
	}
	f.Fuzz(func(t *testing.T, text string, which uint8, lastUsed bool) {
		d := &delimited{delimiter: delimiters[int(which)%len(delimiters)], least: 4, most: 4}
		if lastUsed {
			d.least, d.most = 3, 3
		}
		text = strings.TrimSuffix(text, "\n") + "\n"
		if fast, slow := splitAll(d, text, true), splitAll(d, text, false); !slices.Equal(fast, slow) {
			t.Errorf("got %q, want %q", fast, slow)
		}
		lines := []byte(text + strings.Repeat(" ", padding))[:len(text)]
		end := strings.Index(text, "\n") + 1
		if fields, next := d.row(nil, lines, 0); d.closesAll(lines[:end]) && (next != end || isUndecided(fields)) {
			t.Error("the first line leaves a quote open")
		}
	})
}
