package dataset

import (
	"slices"
	"strings"
	"unicode"

	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// A schema is the columns that a kind of file can have.
type schema struct {
	role  string
	parts []part
	// unnamed places the parts that are still undecided in a file without a header.
	unnamed func(c *columns) error
	// keeps is the part whose rows are read, where a column gives a split.
	keeps split.Part
}

// isLog reports whether the schema is that of interactions, which the sweep's columns apply to.
func (s *schema) isLog() bool { return s.role == "interactions" }

// A part is what one column is for.
type part struct {
	name     string
	required bool
	// tiers are its usual header names, normalized, the likeliest first. A later
	// tier is tried only where no column has a name of an earlier one.
	tiers []string
	// fits, if set, tells its values.
	fits func(string) bool
}

// The parts of a schema that is read into a log.
const (
	userPart = iota
	itemPart
	ratingPart
	timePart
	eventPart
	weightPart
	labelPart
	splitPart
)

const (
	rankNames     = "rank ranking position"
	quantityNames = "quantity qty"
)

var (
	userColumn = part{name: "user", required: true, tiers: []string{
		"user uid useridx userpseudoid " + withID("user customer cust client member visitor reviewer account buyer shopper person profile viewer listener reader player"),
		"customer cust member visitor reviewer buyer shopper viewer listener",
		"sessionid session username account client person profile reader player",
	}}
	itemColumn = part{name: "item", required: true, tiers: []string{
		"item iid itemidx parentasin sku asin isbn stockcode " + withID(itemNouns+" sku asin isbn"), itemNouns, "artistid artist",
	}}

	interactions = &schema{role: "interactions", unnamed: (*columns).byShape, parts: []part{
		userColumn, itemColumn,
		{name: "rating", fits: spelling.IsNumber, tiers: []string{"rating ratings stars overall starrating userrating bookrating ratingvalue", "score star rate"}},
		{name: "time", fits: func(text string) bool { return spelling.IsNumber(text) || spelling.IsTime(text) }, tiers: []string{
			"timestamp timestamps unixtimestamp unixtime unixreviewtime timestampms eventtimestamp",
			`datetime ts tstamp epoch eventtime time date eventdate createdat ratedat orderedat purchasedat watchedat viewedat
				reviewedat orderdate ordertime purchasedate invoicedate reviewdate reviewtime ratingdate transactiondate daterated`,
		}},
		// Events and weights change the protocol, so they are read only where the sweep names them.
		{name: "event", tiers: []string{"event eventtype eventname action actiontype behavior behaviour behaviortype interactiontype type"}},
		{name: "weight", fits: spelling.IsNumber, tiers: []string{quantityNames + " weight count plays playcount"}},
		{name: "label", tiers: []string{
			"label isclick isclicked click clk clicked isrecommended recommended recommend votedup ispositive positive", "islike isliked like liked", quantityNames,
		}},
		{name: "split"}, // which is told by its values
	}}

	lists = &schema{role: "lists", unnamed: (*columns).byListShape, parts: []part{
		userColumn, itemColumn,
		{name: "score or rank", required: true, tiers: []string{rankNames, "score", "prediction predicted relevance rating"}},
	}}

	// A genome is read as a log in which tags rate items.
	relevances = &schema{role: "genome", unnamed: inOrder(1, 0, 2), parts: []part{
		{name: "tag", required: true, tiers: []string{"tag tagid tid featureid", "feature"}}, itemColumn,
		{name: "relevance", required: true, tiers: []string{"relevance", "score value weight"}},
	}}

	// catalogID is the item in a table about items, where a bare "id" is one too.
	catalogID  = part{name: "item", required: true, tiers: slices.Insert(slices.Clone(itemColumn.tiers), 1, "id")}
	titleParts = []part{catalogID,
		{name: "title", tiers: []string{"title movietitle", "name itemname productname businessname prodname", "description"}},
		{name: "genres", tiers: []string{"genres genre categories", "category class", "categoryname categorycode tags"}},
	}
	series = &schema{role: "series", unnamed: inOrder(0, 1), parts: []part{
		catalogID, {name: "series", required: true, tiers: []string{"series sid " + withID("series franchise collection"), "franchise collection", "seriesname"}},
	}}
)

const itemNouns = "item movie product business article book film song track video game anime app place poi venue recipe content offer"

func withID(nouns string) string { return strings.ReplaceAll(nouns, " ", "id ") + "id" }

func isAmong(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

// normalize keeps a header name's letters and digits, in lower case. It drops a
// RecBole type, as in user_id:token, and a unit, as in Time (UTC).
func normalize(name string) string {
	name = strings.ToLower(name)
	if unit := strings.LastIndex(name, "("); unit > 0 && strings.HasSuffix(name, ")") {
		name = name[:unit]
	}
	name, _, _ = strings.Cut(name, ":token")
	name, _, _ = strings.Cut(name, ":float")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

func normalizeAll(names []string) []string {
	normalized := make([]string, len(names))
	for i, name := range names {
		normalized[i] = normalize(name)
	}
	return normalized
}

// find returns the columns that go by the part's most usual names. Of "user" and
// "user id", only the second counts.
func (p part) find(normalized []string) (found []int) {
	for i := 0; i < len(p.tiers) && len(found) == 0; i++ {
		for usual := range strings.FieldsSeq(p.tiers[i]) {
			for column, name := range normalized {
				if name == usual && !slices.Contains(normalized, name+"id") && !slices.Contains(found, column) {
					found = append(found, column)
				}
			}
		}
	}
	return found
}

// recognize reports whether a row names all of the required columns, and any id, rating or time at all.
func (s *schema) recognize(row []string, overrides map[string]string) (all, some bool) {
	normalized := normalizeAll(row)
	all = true
	for _, p := range s.parts[:min(len(s.parts), eventPart)] {
		given := overrides[p.name]
		found := len(p.find(normalized)) > 0 || !spelling.IsNumber(given) && given != interaction.NoColumn && len(named(row, given)) > 0
		all, some = all && (found || !p.required), some || found
	}
	return all, some
}

// named returns the columns that a name from the sweep stands for. An exact
// match wins over one that differs in letter case or punctuation.
func named(names []string, name string) (found []int) {
	for _, spell := range []func(string) string{strings.TrimSpace, normalize} {
		for column := range names {
			if spell(name) != "" && spell(names[column]) == spell(name) {
				found = append(found, column)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
