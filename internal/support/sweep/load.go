package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
)

// Load reads and checks a sweep file. A path that does not end in .yaml or .yml
// is a data set, and gives the default sweep on it.
func Load(path string) (*Sweep, error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".yaml" && extension != ".yml" {
		return forData(path)
	}
	if IsURL(path) {
		return nil, fault.Inputf("%s: the sweep file must be a local one; the paths in it may be URLs", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Inputf("cannot read the sweep file: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fault.Inputf("cannot read the sweep file: %w", err)
	}
	if len(text) > maxFileSize {
		return nil, fault.Inputf("%s is larger than a sweep file's limit of %d MiB", path, maxFileSize>>20)
	}
	return Parse(path, text)
}

// forData returns the default sweep: the thesis's walks and two baselines.
func forData(path string) (*Sweep, error) {
	name := BeforeGlob(path)
	if name == path && !IsURL(path) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || path == "" {
			return nil, fault.Inputf("%q is not there; give a sweep file that ends in .yaml, or a data file or folder", path)
		}
	}
	if !IsURL(path) {
		name, _ = filepath.Abs(name) // so that "." has a name; on failure, Parse says why
	}
	s, err := Parse("default.yaml", []byte("{datasets: data, models: [trw, nrrw, tfidfrw, anp3, p3, popular]}"))
	if err != nil {
		return nil, err
	}
	set := &s.Datasets[0]
	s.Name, s.NamedAfter = strings.ToValidUTF8(stem(name), "_"), ""
	set.Name, set.Path, set.Origin = s.Name, Paths{path}, ""
	return s, nil
}

// BeforeGlob returns the folder in which a glob starts, or else the path itself.
func BeforeGlob(path string) string {
	if at := strings.IndexAny(path, "*?"); at >= 0 {
		return path[:strings.LastIndex(path[:at], "/")+1]
	}
	return path
}

// stem returns a path's last part, without extensions such as .csv.gz.
func stem(path string) string {
	name := filepath.Base(path)
	for {
		extension := filepath.Ext(name)
		if extension == name || len(extension) < 2 || strings.ContainsAny(extension[1:2], "0123456789") {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}

// Parse checks the text of the sweep file at path.
func Parse(path string, text []byte) (*Sweep, error) {
	// Text that is copied from a web page has no-break spaces, which YAML takes for letters.
	if at := regexp.MustCompile(`(?m)(^[ -]*|^[^#"'\n]*[:,])\x{a0}`).FindIndex(text); at != nil {
		return nil, fault.At(path, 1+bytes.Count(text[:at[0]], []byte("\n")), "this line has a no-break space (U+00A0); type a plain one")
	}
	// The parser takes some 200 bytes for each value, and nearly every value follows one of these marks.
	values := 0
	for _, mark := range []string{",", ":", "[", "{", "?", "- ", "-\n", "-\r", "-\t"} {
		values += bytes.Count(text, []byte(mark))
	}
	if values > maxValues {
		return nil, fault.Inputf("%s has more than a sweep file's limit of %d values; write long lists as ranges", path, maxValues)
	}
	root, err := parseYAML(path, text)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	d, keys := &decoder{file: path}, fileKeys()
	d.searching = d.mapping(root, keys.Name, "", 0).get("search") != nil
	top := d.decode(root, keys).fields
	if !d.searching && !top["models"].given {
		d.fail(root, `the sweep needs "models", or search: {} to find the best one`)
	}
	if d.err != nil {
		return nil, d.err
	}
	s := &Sweep{
		Name:      cmp.Or(top["name"].text, stem(path)),
		Seed:      top["seed"].int(),
		Base:      folder,
		Datasets:  d.datasets(top["datasets"]),
		Models:    settings(top["models"]),
		Segments:  settings(top["segments"]),
		Diversify: settings(top["diversify"]),
		Evaluate:  d.evaluate(top["evaluate"], top["diversify"].given),
		Output:    Output{Lists: top["output"].fields["lists"].text == "true"},
	}
	if !top["name"].given {
		s.NamedAfter = filepath.Join(folder, filepath.Base(path))
	}
	s.Base = cmp.Or(s.Locate(top["base"].text), folder)
	if d.searching {
		d.search(s, top["search"], top["models"].spaces)
		top["models"].settings = nil
	}
	if d.err == nil {
		d.check(s, top)
	}
	if d.err != nil {
		return nil, d.err
	}
	return s, nil
}

func parseYAML(path string, text []byte) (*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); len(documents) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, syntaxError(path, text, err)
		}
		if !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	switch len(documents) {
	case 0:
		return nil, fault.At(path, 1, "the sweep is empty; it needs datasets and models")
	case 1:
		return documents[0], nil
	}
	return nil, fault.At(path, documents[1].Line, "a second YAML document starts here; a file holds one sweep")
}

func syntaxError(path string, text []byte, err error) error {
	line, cause := 1, err.Error()
	if failure, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, cause = failure.Mark.Line, failure.Message
	}
	lines := bytes.Split(bytes.TrimRight(text, "\r\n"), []byte("\n"))
	line = max(1, min(line, len(lines)))
	return fault.At(path, line, "this is not valid YAML: %s; look for a tab, or a missing space, bracket or quote, near %.60q",
		cause, bytes.Trim(lines[line-1], " \r"))
}

func settings(v *value) []param.Setting {
	all := make([]param.Setting, len(v.settings))
	for n, s := range v.settings {
		all[n] = s.Setting
	}
	return all
}

func (d *decoder) evaluate(v *value, diversifies bool) Evaluate {
	e := Evaluate{Candidates: v.fields["candidates"].text, Distance: v.fields["distance"].text}
	if seen := v.fields["seen"].text; seen != split.ExcludeSeen {
		e.Seen = seen
	}
	if diversifies {
		e.Distance = cmp.Or(e.Distance, distance.Default)
	}
	for _, text := range v.fields["k"].texts {
		k, _ := strconv.Atoi(text)
		e.K = append(e.K, k)
	}
	if slices.Sort(e.K); len(e.K) > maxCutoffs {
		d.fail(v.fields["k"].node, "k has %d values, and the limit is %d", len(e.K), maxCutoffs)
	}
	best := v.fields["select"].fields
	e.Select = Select{
		Metric:  best["metric"].text,
		K:       cmp.Or(best["k"].int(), slices.Max(e.K)),
		AtLeast: givenFields(best["at_least"], (*value).float),
		AtMost:  givenFields(best["at_most"], (*value).float),
	}
	if !slices.Contains(e.K, e.Select.K) {
		d.fail(best["k"].node, "select.k is %d, but must be one of evaluate.k, which is %v", e.Select.K, e.K)
	}
	return e
}

// givenFields returns the fields of a mapping that the file has, or nil.
func givenFields[T any](v *value, read func(*value) T) (given map[string]T) {
	for name, field := range v.fields {
		if field.given {
			if given == nil {
				given = map[string]T{}
			}
			given[name] = read(field)
		}
	}
	return given
}
