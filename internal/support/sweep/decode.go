package sweep

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/param"
)

const (
	// maxSteps bounds the nodes and settings that a file may lead to, so that
	// aliases and repeated grids cannot multiply the work.
	maxSteps = 40 * MaxCells
	// maxDepth bounds nested lists, merges and models, which an alias can make endless.
	maxDepth = 8
)

// decoder checks a file's nodes against its keys. It keeps the first error, and
// does little more once it has one.
type decoder struct {
	file string
	seed string // the sweep's, once it has been read
	// searching says that the sweep has the key search, so its models are spaces.
	searching bool
	steps     int
	err       error
}

func (d *decoder) fail(at *yaml.Node, format string, args ...any) {
	if d.err == nil {
		d.err = fault.At(d.file, max(1, at.Line), format, args...)
	}
}

// visit follows an alias, and reports whether to go on.
func (d *decoder) visit(node *yaml.Node, depth int) (*yaml.Node, bool) {
	if d.steps++; d.steps > maxSteps || depth > maxDepth {
		d.fail(node, "the sweep has too many nested or repeated YAML values here; write it with fewer")
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return node, d.err == nil
}

// value is a checked part of the file.
type value struct {
	node     *yaml.Node // where it is or, if it is left out, where its parent is
	given    bool
	text     string
	texts    []string          // of an axis
	fields   map[string]*value // of a mapping: every key, given or not
	items    []*value          // of a list
	settings []placed          // of a list of grids
	spaces   []param.Space     // of a search's models
}

func (v *value) int() int {
	n, _ := strconv.Atoi(v.text)
	return n
}

func (v *value) float() float64 {
	x, _ := strconv.ParseFloat(v.text, 64)
	return x
}

// decode checks node against k.
func (d *decoder) decode(node *yaml.Node, k key) *value {
	v := &value{node: node, given: true}
	switch {
	case k.family != nil && d.searching && k.Name == "models":
		v.spaces = d.spaces(node, k.Name, k.family)
	case k.family != nil:
		v.settings = d.grids(node, k.Name, k.family, 0)
	case k.list:
		k.list = false
		for _, item := range d.sequence(node, k.Name) {
			v.items = append(v.items, d.decode(item, k))
		}
	case k.keys != nil:
		d.decodeFields(v, k)
	case k.named:
		d.decodeNamed(v, k)
	case k.axis:
		v.texts = d.axis(node, k.Spec, 0)
	default:
		v.text = d.scalar(node, k.Spec)
	}
	return v
}

func (d *decoder) decodeFields(v *value, k key) {
	names := make([]string, len(k.keys))
	for n, field := range k.keys {
		names[n] = field.Name
	}
	pairs := d.mapping(v.node, k.Name, k.short, 0)
	for _, p := range pairs {
		if home := k.homeOf(p.key.Value); home != "" && !slices.Contains(names, p.key.Value) {
			d.fail(p.key, "unknown key %q in %s; it belongs under %s", p.key.Value, k.Name, home)
		}
	}
	d.refuseUnknown(pairs, k.Name, names)
	v.fields = map[string]*value{}
	for _, field := range k.keys {
		if node := pairs.get(field.Name); node != nil {
			v.fields[field.Name] = d.decode(node, field)
		} else if v.fields[field.Name] = defaults(v.node, field); !field.Optional {
			d.fail(v.node, "%s needs %q", k.Name, field.Name)
		}
		if field.Name == "seed" { // it comes before the grids, whose default it is
			d.seed = v.fields[field.Name].text
		}
	}
}

// decodeNamed reads a mapping whose keys the file chooses.
func (d *decoder) decodeNamed(v *value, k key) {
	v.fields = map[string]*value{}
	for _, p := range d.mapping(v.node, k.Name, "", 0) {
		if spec := k.Spec; v.fields[p.key.Value] == nil {
			spec.Name += "." + p.key.Value
			v.fields[p.key.Value] = &value{node: p.value, given: true, text: d.scalar(p.value, spec)}
		}
	}
	if len(v.fields) == 0 {
		d.fail(v.node, "%s is empty; give it at least one entry", k.Name)
	}
}

// defaults returns the value of a key that is left out.
func defaults(parent *yaml.Node, k key) *value {
	v := &value{node: parent, text: k.Default, texts: []string{k.Default}, fields: map[string]*value{}}
	for _, field := range k.keys {
		v.fields[field.Name] = defaults(parent, field)
	}
	if k.family != nil {
		v.settings = []placed{{param.Setting{Name: param.None}, parent}}
	}
	return v
}

// sequence returns a list's items. Anything else is a list of one.
func (d *decoder) sequence(node *yaml.Node, name string) []*yaml.Node {
	node, ok := d.visit(node, 0)
	switch {
	case !ok:
		return nil
	case isNull(node) || node.Kind == yaml.SequenceNode && len(node.Content) == 0:
		d.fail(node, "%s is empty; give it at least one entry", name)
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

type pair struct{ key, value *yaml.Node }

type pairs []pair

func (p pairs) get(name string) *yaml.Node {
	if at := slices.IndexFunc(p, func(p pair) bool { return p.key.Value == name }); at >= 0 {
		return p[at].value
	}
	return nil
}

// mapping returns a mapping's pairs, its own before those that it merges in. A
// bare value stands for the key short, if there is one.
func (d *decoder) mapping(node *yaml.Node, name, short string, depth int) pairs {
	node, ok := d.visit(node, depth)
	switch {
	case !ok || isNull(node):
		return nil
	case node.Kind != yaml.MappingNode && short != "":
		return pairs{{&yaml.Node{Value: short, Line: node.Line}, node}}
	case node.Kind != yaml.MappingNode:
		d.fail(node, "%s must be keys with values, as in {key: value}, but is %s", name, describe(node))
		return nil
	}
	var own, merged pairs
	lines := map[string]int{}
	for at := 0; at+1 < len(node.Content); at += 2 {
		k, _ := d.visit(node.Content[at], depth)
		if line, twice := lines[k.Value]; twice {
			d.fail(k, "%q is given twice in %s, here and on line %d", k.Value, name, line)
		}
		lines[k.Value] = k.Line
		if k.Tag != "!!merge" {
			own = append(own, pair{k, node.Content[at+1]})
			continue
		}
		for _, other := range d.sequence(node.Content[at+1], name) {
			merged = append(merged, d.mapping(other, name, "", depth+1)...)
		}
	}
	return append(own, merged...)
}

func (d *decoder) refuseUnknown(given pairs, where string, valid []string) {
	for _, p := range given {
		if d.err == nil && !slices.Contains(valid, p.key.Value) {
			d.fail(p.key, "unknown key %q in %s%s", p.key.Value, where, keyHint(p, valid))
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// describe names a node's content in a message.
func describe(node *yaml.Node) string {
	const longest = 60
	switch {
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Kind == yaml.MappingNode:
		return "keys with values"
	case isNull(node):
		return "empty"
	case len(node.Value) > longest:
		return strconv.Quote(node.Value[:longest]) + "..."
	case node.Tag == "!!int" || node.Tag == "!!float" || node.Tag == "!!bool":
		return node.Value
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return "the quoted text " + strconv.Quote(node.Value)
	}
	return strconv.Quote(node.Value)
}

const aboutCommas = "; write decimals with a point, and several values as [1, 2]"

// keyHint ends a message about an unknown key.
func keyHint(p pair, valid []string) string {
	if isNull(p.value) && strings.Contains(p.key.Value, ":") {
		return "; put a space after the colon"
	}
	if _, err := strconv.ParseFloat(p.key.Value, 64); err == nil && isNull(p.value) {
		return aboutCommas
	}
	return param.Hint(p.key.Value, valid)
}
