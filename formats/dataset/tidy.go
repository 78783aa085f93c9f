package dataset

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/formats/table"
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/spelling"
)

// missingMarks are what programs write for a missing value, in lower case. Any
// of them could also be somebody's id, so they are kept.
var missingMarks = []string{"null", "none", "nan", "n/a", "#n/a", "na", "<na>", `\n`}

// tidyIDs looks at all the ids of one kind together, and returns notices.
func tidyIDs(ids *array.Strings, name string) []string {
	if whole, ok := withoutPoints(*ids); ok {
		*ids = whole
		return []string{fmt.Sprintf(`every %s is a whole number that ends in ".0", which was dropped`, name)}
	}
	if odd := oddIDs(*ids); len(odd) > 0 {
		return []string{fmt.Sprintf("%s counted among the %ss' ids; remove the rows that have no real %[2]s", strings.Join(odd, " and "), name)}
	}
	return nil
}

// withoutPoints undoes what pandas does to a column of whole numbers that once
// had a gap. It succeeds if every id is such as 17.0.
func withoutPoints(ids array.Strings) (whole array.Strings, ok bool) {
	for i := range uint32(ids.Len()) {
		digits, found := bytes.CutSuffix(ids.At(i), []byte(".0"))
		if _, ok := spelling.Digits(digits); !ok || !found {
			return array.Strings{}, false
		}
		whole.Append(digits)
	}
	return whole, true
}

// oddIDs quotes the ids that may be none: the few words among many numbers, or
// else the marks for a missing value.
func oddIDs(ids array.Strings) (odd []string) {
	const few = 3
	var words []string
	for i := range uint32(ids.Len()) {
		id := ids.At(i)
		if !slices.ContainsFunc(id, func(c byte) bool { return c < '-' || c > '9' }) {
			continue
		}
		if len(words) <= few {
			words = append(words, table.Quote(id))
		}
		if len(id) <= len("null") && slices.Contains(missingMarks, strings.ToLower(string(id))) {
			odd = append(odd, table.Quote(id))
		}
	}
	if len(words) <= few && 10*len(words) < ids.Len() {
		odd = words
	}
	slices.Sort(odd)
	return odd
}
