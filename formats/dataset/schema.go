package dataset

import (
	"slices"
	"strings"
	"unicode"
)

// A schema is the columns that a kind of file can have.
type schema struct {
	role  string
	parts []part
	// unnamed gives each part's column, or -1, in a file without a header. If it
	// is nil, such a file is refused.
	unnamed func(sample [][]string, at []int) error
	// overridable says that the sweep's columns, delimiter and time_format apply,
	// and skippable that its skip_bad_rows does.
	overridable, skippable bool
}

// A part is what one column is for.
type part struct {
	name     string
	required bool
	// tiers are its usual header names, normalized. A later tier is tried only
	// where no column has a name of an earlier one.
	tiers [][]string
}

// The parts of a schema that is read into a log.
const (
	userPart = iota
	itemPart
	ratingPart
	timePart
)

var (
	userColumn = part{"user", true, append(idNames("user",
		"user customer cust client member visitor reviewer account buyer shopper person profile viewer listener reader player"),
		strings.Fields("username session sessionid"))}
	itemColumn = part{"item", true, append(idNames("item",
		"item movie product business article book film song track video game anime app place poi venue recipe content offer sku asin isbn stockcode",
		"sku", "asin", "isbn", "stockcode"), strings.Fields("artist artistid"))}

	interactions = &schema{role: "interactions", unnamed: guessColumns, overridable: true, skippable: true, parts: []part{
		userColumn, itemColumn,
		{"rating", false, [][]string{
			strings.Fields("rating ratings stars overall starrating userrating bookrating ratingvalue"),
			strings.Fields("score star rate"),
		}},
		{"time", false, [][]string{
			strings.Fields("timestamp timestamps unixtimestamp unixtime unixreviewtime timestampms eventtimestamp"),
			strings.Fields(`time date datetime ts tstamp epoch eventtime eventdate createdat ratedat orderedat purchasedat watchedat
				viewedat reviewedat orderdate ordertime purchasedate invoicedate reviewdate reviewtime ratingdate transactiondate daterated`),
		}},
	}}

	lists = &schema{role: "lists", parts: []part{
		userColumn, itemColumn,
		{"score or rank", true, [][]string{rankNames, {"score"}, strings.Fields("prediction predicted relevance rating")}},
	}}
	rankNames = strings.Fields("rank ranking position")

	// A genome is read as a log in which tags rate items.
	genome = &schema{role: "genome", unnamed: inOrder(1, 0, 2), parts: []part{
		{"tag", true, idNames("tag", "tag feature")}, itemColumn,
		{"relevance", true, [][]string{{"relevance"}, {"score", "value", "weight"}}},
	}}

	series = &schema{role: "series", unnamed: inOrder(0, 1), parts: []part{
		itemColumn,
		{"series", true, append(idNames("series", "series franchise collection"), []string{"seriesname"})},
	}}

	titleColumn = part{"title", false, [][]string{{"title", "movietitle"}, {"name", "itemname", "businessname"}}}
	genreColumn = part{"genres", false, [][]string{{"genres", "genre", "categories", "category", "class"}}}
)

// idNames returns the tiers for an id: first the nouns with "id" after them, the
// part's own name and the nouns that are ids themselves; then the bare nouns.
func idNames(own, nouns string, ids ...string) [][]string {
	bare := strings.Fields(nouns)
	for _, noun := range bare {
		ids = append(ids, noun+"id")
	}
	return [][]string{append(ids, own, own[:1]+"id", own+"idx"), bare}
}

// normalize keeps a header name's letters and digits, in lower case. It drops a
// RecBole type, as in user_id:token, and a unit, as in Time (UTC).
func normalize(name string) string {
	name = strings.ToLower(name)
	if unit := strings.LastIndex(name, "("); unit > 0 && strings.HasSuffix(name, ")") {
		name = name[:unit]
	}
	for _, kind := range []string{":token", ":float", ":token_seq", ":float_seq"} {
		name = strings.TrimSuffix(name, kind)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// find returns the columns that go by the part's most usual names. Of "user" and
// "user id", only the second counts.
func (p part) find(normalized []string) (found []int) {
	for _, tier := range p.tiers {
		for column, name := range normalized {
			if slices.Contains(tier, name) && !slices.Contains(normalized, name+"id") {
				found = append(found, column)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
