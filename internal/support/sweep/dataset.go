package sweep

import (
	"cmp"
	"fmt"
	"time"

	"github.com/meander/meander/internal/base/spelling"
	"github.com/meander/meander/internal/science/split"
)

// DefaultTest is the share that is held out unless the sweep says.
const DefaultTest = "0.3"

func (d *decoder) datasets(list *value) (all []Dataset) {
	lines := map[string]int{}
	for _, v := range list.items {
		set := d.dataset(v.fields)
		set.Origin = fmt.Sprintf("%s:%d", d.file, v.node.Line)
		if line, twice := lines[set.Name]; twice {
			d.fail(v.node, "the data set on line %d is also called %q; give each a name of its own", line, set.Name)
		}
		lines[set.Name] = v.node.Line
		all = append(all, set)
	}
	return all
}

func (d *decoder) dataset(f map[string]*value) Dataset {
	filter, window := f["filter"].fields, f["window"].fields
	paths := f["path"].texts
	set := Dataset{
		Name: cmp.Or(f["name"].text, stem(BeforeGlob(paths[0]))),
		Path: paths, Items: f["items"].text, Genome: f["genome"].text, Series: f["series"].text,
		Columns:   givenFields(f["columns"], func(v *value) string { return v.text }),
		Delimiter: f["delimiter"].text, Encoding: f["encoding"].text, TimeFormat: f["time_format"].text,
		SkipBadRows: f["skip_bad_rows"].text == "true", Adjacency: f["adjacency"].text == "true",
		Filter: split.Filter{Category: filter["category"].text, MinUser: filter["min_user"].int(), MinItem: filter["min_item"].int()},
		Window: split.Window{Skip: window["skip"].int(), Take: window["take"].int()},
		Split:  d.rule(f["split"].fields, f["time_format"].text),
	}
	if header := f["header"]; header.given {
		set.Header = new(header.text == "true")
	}
	if set.Split.By == split.ByGiven {
		set.Split.Test = cmp.Or(set.Split.Test, paths[0]) // a folder with train and test files
	}
	d.events(f, &set.Protocol)
	if least := filter["min_rating"]; least.given {
		set.Filter.MinRating = new(least.float())
	}
	if name, err := set.Check(); err != nil {
		d.fail(f[name].node, "%s: %w", name, err)
	}
	return set
}

// rule reads a data set's split.
func (d *decoder) rule(f map[string]*value, timeFormat string) split.Rule {
	r := split.Rule{By: f["by"].text, ValidationBy: f["validation_by"].text}
	if repeats := f["repeats"].int(); repeats > 1 {
		r.Repeats = repeats
	}
	refuse := func(name string, wrong bool, remedy string) {
		if wrong {
			d.fail(f[name].node, "split.%s cannot be combined with by: %s; %s", name, cmp.Or(r.By, "time or random, the default"), remedy)
		}
	}
	test, at, validation := f["test"], f["at"], f["validation"]
	refuse("repeats", r.Repeats > 1 && r.By != "" && r.By != split.ByRandom, "only by: random has several folds")
	refuse("at", at.given && r.By != split.ByDate, "set by: date")
	refuse("test", test.given && (r.By == split.ByDate || r.By == split.ByNone), "leave it out")
	refuse("validation_by", r.ValidationBy != "" && r.By != "" && r.By != split.ByGiven, "leave it out")
	refuse("validation", validation.given && r.By == split.ByNone, "leave it out")

	switch r.By {
	case split.ByNone:
	case split.ByDate:
		r.At, r.Validation = d.dates(at, validation, timeFormat)
	case split.ByGiven:
		if r.Test, r.Validation = test.text, validation.text; split.IsNumber(test.text) {
			d.fail(test.node, "by: given needs test, the file of held-out interactions")
		}
		if split.IsNumber(r.Validation) {
			r.Validation = d.size("validation", validation)
		}
	default:
		r.Test, r.Validation = cmp.Or(d.size("test", test), DefaultTest), d.size("validation", validation)
	}
	return r
}

func (d *decoder) size(name string, v *value) string {
	if !v.given {
		return ""
	}
	size, err := split.ParseSize(v.text)
	if err != nil {
		d.fail(v.node, "split.%s: %w; for a file, set by: given", name, err)
		return ""
	}
	return size.String()
}

// dates reads the moments of a split by date. A validation below 1 is a share.
func (d *decoder) dates(at, validation *value, timeFormat string) (test, earlier string) {
	if !at.given {
		d.fail(at.node, "by: date needs at, the first moment that is held out")
	}
	test = d.moment("split.at", at, timeFormat)
	if !validation.given || split.IsNumber(validation.text) && validation.float() < 1 {
		return test, d.size("validation", validation)
	}
	earlier = d.moment("split.validation", validation, timeFormat)
	if split.NeverBefore(earlier, test) {
		d.fail(validation.node, "split.validation must be earlier than split.at")
	}
	return test, earlier
}

// moment reads a time as those of the data set are read, or else by its spelling,
// and returns it in RFC 3339. A relative time stays as it is written.
func (d *decoder) moment(name string, v *value, timeFormat string) string {
	if _, ok := split.Relative(v.text); ok {
		return v.text
	}
	stated, _ := spelling.NewTimeFormat(timeFormat) // Dialect.Check refuses a wrong one
	for _, format := range []spelling.TimeFormat{stated, {}} {
		micros, form, err := format.Text([]byte(v.text), false)
		t := time.UnixMicro(micros).UTC()
		if err == nil && form != spelling.EitherOrder && form != spelling.CompactDate && t.Year() > 1 && t.Year() <= 9999 {
			return t.Format(time.RFC3339Nano)
		}
	}
	d.fail(v.node, "%s is %s; write it as 2024-01-31, 2024-01-31T18:00:00Z or Unix seconds, or count back from the newest row with -12h, -7d or -2w", name, describe(v.node))
	return ""
}
