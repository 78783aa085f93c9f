package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/spelling"
)

// MaxID is the longest id, in bytes.
const MaxID = 4096

// isMissingMark knows what programs write for a missing value. Any of them could also be somebody's id, so they are kept.
func isMissingMark(text string) bool {
	return len(text) <= len("null") && slices.Contains([]string{"null", "none", "nan", "n/a", "#n/a", "na", "<na>", `\n`}, strings.ToLower(text))
}

var errEncoding = errors.New("is not UTF-8, and encoding names no other")

// readCodes gives each id of a part its code if it is a small number, and otherwise checks it and marks it as hashed.
func (r *logReader) readCodes(c *columns, b *table.Batch, part int, codes []uint32) {
	name, header := c.parts[part].name, c.table.Names[c.at[part]]
	for row, n := range b.Wholes(part) {
		if codes[row] = uint32(min(uint64(n), hashed)); n < 0 {
			id := b.Text(part, row)
			if checkID(b, row, name, id); string(id) == header || r.numbered[part] && isWord(id) {
				c.checkWord(b, part, row)
			}
		}
	}
}

// isWord reports whether an id is short and has no digit.
func isWord(id []byte) bool {
	return len(id) <= 20 && !slices.ContainsFunc(id, func(c byte) bool { return c-'0' <= 9 })
}

// totalsWord matches what spreadsheets and reports call a row that sums up the others.
var totalsWord = lazily(`(?i)^\W*((grand|sub)\W?)?(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|total g[eé]n[eé]ral|合计|总计|合計|総計|итого)\W*$`)

// checkWord rejects a row whose id stands out, if it is a row of totals, or a
// header in any spelling, as joining files leaves among the rows.
func (c *columns) checkWord(b *table.Batch, part, row int) {
	isName := func(part int) bool {
		name := normalize(string(b.Text(part, row)))
		return name != "" && name == c.name(c.at[part]) || len(c.parts[part].find([]string{name})) > 0
	}
	if id := b.Text(part, row); totalsWord().Match(id) {
		b.Reject(row, "the %s %s marks a row of totals", c.parts[part].name, table.Quote(id))
	} else if isName(userPart) && isName(itemPart) {
		b.Reject(row, "the header is repeated")
	}
}

func checkID(b *table.Batch, row int, name string, id []byte) {
	switch n := len(id); {
	case n == 0:
		b.Reject(row, "the %s is missing", name)
	case n > MaxID:
		b.Reject(row, "the %s %s is longer than the limit of %d bytes", name, table.Quote(id), MaxID)
	case !utf8.Valid(id):
		b.Reject(row, "the %s %s %w", name, table.Quote(id), errEncoding)
	case id[n-1] == 0:
		b.Reject(row, "the %s %s ends in a zero byte, as the remains of a damaged file do", name, table.Quote(id))
	case n >= 5 && id[n-3] == '+' && id[n-4]|' ' == 'e' && spelling.IsNumber(string(id)) && asWhole(id) == nil:
		b.Reject(row, "the %s %s has an exponent, as long ids do that a spreadsheet has rounded (export ids as text)", name, table.Quote(id))
	}
}

// asWhole returns the digits of a whole number, also of one that a program has written exactly as a
// float: 17.0 by pandas, 1e+05 by R, 1.700e+01 by numpy or 1.7E7 by Spark. It returns nil for anything else.
func asWhole(id []byte) []byte {
	digits, decimals, _ := bytes.Cut(id, []byte("."))
	if _, ok := spelling.Digits(digits); ok && (len(digits) == 1 || digits[0] != '0') && len(bytes.Trim(decimals, "0")) == 0 {
		return digits
	}
	if len(id) < len("1e+05") || id[1] != '.' && id[2] != '+' {
		return nil
	}
	value, err := strconv.ParseFloat(string(id), 64)
	whole := strconv.AppendFloat(nil, value, 'f', -1, 64)
	shown, _, signed := bytes.Cut(decimals, []byte("+"))
	// R takes the shorter spelling. Spreadsheets, and programs that round to six digits, do not.
	byR := bytes.Contains(id, []byte("e+")) && len(id) <= len(whole) && len(shown) <= len("1234e")
	if err != nil || len(whole) > 15 || bytes.ContainsAny(whole, ".-") || (signed || id[2] == '+') && len(shown) < len(whole) && len(whole) > 1 && !byR {
		return nil
	}
	return whole
}

// tidy looks at all the ids of one kind together, and returns them with notices. Where
// they are whole numbers, but for a few words, it spells each number as its digits.
func tidy(ids array.Strings, name string) (tidied array.Strings, notices []string) {
	const few = 3
	var words, marks []string
	respelled := ""
	for i := range uint32(ids.Len()) {
		id := ids.At(i)
		if whole := asWhole(id); whole != nil && len(whole) != len(id) {
			respelled = max(respelled, string(id))
		} else if whole == nil && len(words) <= few {
			words = append(words, string(id))
		}
		if isMissingMark(string(id)) {
			marks = append(marks, string(id))
		}
	}
	numbers := len(words) <= few && 10*len(words) < ids.Len()
	if numbers {
		marks = slices.DeleteFunc(words, spelling.IsNumber)
	}
	for _, mark := range slices.Sorted(slices.Values(marks)) {
		notices = append(notices, fmt.Sprintf("%s counted among the %ss' ids; remove the rows that have no real %[2]s", table.Quote(mark), name))
	}
	if !numbers || respelled == "" {
		return ids, notices
	}
	for i := range uint32(ids.Len()) {
		if whole := asWhole(ids.At(i)); whole != nil {
			tidied.Append(whole)
		} else {
			tidied.Append(ids.At(i))
		}
	}
	return tidied, append(notices, fmt.Sprintf("the %ss' ids are whole numbers, so %q was read as %s, and likewise the others", name, respelled, asWhole([]byte(respelled))))
}
