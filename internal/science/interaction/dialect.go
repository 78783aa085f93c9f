package interaction

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/meander/meander/internal/base/spelling"
)

// NoColumn is the value in Dialect.Columns that leaves an optional column unread.
const NoColumn = "none"

// Dialect is what a sweep says about how to read a file. The zero value leaves
// everything to be worked out from the file.
type Dialect struct {
	// Columns maps user, item, rating, time, event, weight, label and split to a header
	// name, to a position from 1, or to NoColumn.
	Columns     map[string]string `json:"columns,omitempty"`
	Delimiter   string            `json:"delimiter,omitempty"`
	Encoding    string            `json:"encoding,omitempty"`
	TimeFormat  string            `json:"time_format,omitempty"`
	SkipBadRows bool              `json:"skip_bad_rows,omitempty"`
	// Header says whether the first row holds names, and Adjacency that a line is a user and all of their items.
	Header    *bool `json:"header,omitempty"`
	Adjacency bool  `json:"adjacency,omitempty"`
}

// Check returns the first sweep key whose value is wrong, and why.
func (d Dialect) Check() (key string, err error) {
	if err := d.checkColumns(); err != nil {
		return "columns", err
	}
	if strings.ContainsAny(d.Separator(), "\r\n\"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
		return "delimiter", fmt.Errorf("%q cannot separate fields; give tab, space, or the characters themselves, such as \";\"", d.Delimiter)
	}
	if _, err := d.Decoding(); err != nil {
		return "encoding", err
	}
	if _, err := spelling.NewTimeFormat(d.TimeFormat); err != nil {
		return "time_format", err
	}
	return "", nil
}

func (d Dialect) checkColumns() error {
	for _, role := range slices.Sorted(maps.Keys(d.Columns)) {
		column, optional := d.Columns[role], slices.Contains([]string{"rating", "time", "event", "weight", "label", "split"}, role)
		switch position, err := strconv.Atoi(column); {
		case !optional && role != "user" && role != "item":
			return fmt.Errorf("there is no column for %q; there are user, item, rating, time, event, weight, label and split", role)
		case column == "", column == NoColumn && !optional, err == nil && position < 1:
			return fmt.Errorf("%s needs a name from the header, or a position from 1", role)
		}
	}
	return nil
}

// Separator returns the characters that Delimiter stands for.
func (d Dialect) Separator() string {
	named := map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";"}
	return cmp.Or(named[d.Delimiter], d.Delimiter)
}

// Decoding returns what Encoding names, or nil for UTF-8, which needs none.
func (d Dialect) Decoding() (encoding.Encoding, error) {
	name := strings.ReplaceAll(strings.ToLower(d.Encoding), "latin-", "latin")
	if name == "" || name == "utf-8" || name == "utf8" {
		return nil, nil
	}
	decoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not a known encoding, such as utf-8, utf-16le, latin-1, windows-1252 or shift_jis", d.Encoding)
	}
	return decoding, nil
}
