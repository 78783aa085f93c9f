package sweep

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
)

// Search asks for the best settings to be found. Sweep.Models is then empty.
type Search struct {
	Effort float64 `json:"effort"`
	Blend  bool    `json:"blend"`
	// Memory is the most bytes that a fit may need.
	Memory int64 `json:"memory"`
	// Spaces are the entries of models. Without any, every model is searched.
	Spaces []param.Space `json:"spaces,omitempty"`
}

func searchKey() key {
	effort := optional("effort", param.Float, "How much work to spend: 2 is about twice the default.").or("1")
	effort.Min, effort.Max = 0.01, 100
	return section("search", "Finds the best settings of the models, in place of a grid.",
		effort,
		optional("blend", param.Bool, "Also try a blend of the models. It is usually the best model, and the slowest to score.").or("true"),
		optional("memory", param.Text, "Leave out the settings whose fit needs more memory than this.").or("2GiB"))
}

// LoadSearch is [Load], but a data set gives the default search on it.
func LoadSearch(path string) (*Sweep, error) {
	s, err := Load(path)
	switch {
	case err != nil || s.Search != nil:
		return s, err
	case s.Datasets[0].Origin != "":
		return nil, fault.Inputf("%s is a grid; add search: {} to tune its models, or use meander run", path)
	}
	new(decoder).search(s, defaults(nil, searchKey()), nil)
	return s, nil
}

// search makes s a search over these spaces.
func (d *decoder) search(s *Sweep, v *value, spaces []param.Space) {
	memory := v.fields["memory"]
	bytes, err := humanize.ParseBytes(memory.text)
	if err != nil || bytes < 1<<10 || bytes > maxSeed {
		d.fail(memory.node, "search.memory is %s; write a size with its unit, such as 512MiB or 8GiB", describe(memory.node))
	}
	s.Models = nil
	s.Search = &Search{Effort: v.fields["effort"].float(), Blend: v.fields["blend"].text == "true", Memory: int64(bytes), Spaces: spaces}
	if slices.ContainsFunc(s.Segments, segment.ByGroup) {
		d.fail(v.node, "a search tunes on all users together, so it cannot take segments with scope: group")
	}
	for n := range s.Datasets {
		rule := &s.Datasets[n].Split
		if rule.By == split.ByNone {
			d.fail(v.node, "a search needs held-out interactions, and %s has split: none; leave that out, "+
				"since export trains the winner on all the data", s.Datasets[n].Name)
		}
		addValidation(rule)
	}
}

// addValidation gives a split a validation set that is cut like its test set, unless it has one.
func addValidation(rule *split.Rule) {
	const usual = 0.2
	size := param.Decimal(usual)
	if test, err := strconv.ParseFloat(rule.Test, 64); err == nil && (test < usual || test >= 1) {
		size = rule.Test
	}
	rule.Validation = cmp.Or(rule.Validation, size)
	if rule.By == "" || rule.By == split.ByGiven { // a folder can turn out to have given files
		rule.ValidationBy = cmp.Or(rule.ValidationBy, split.LikeTest)
	}
}

// spaces reads the models of a search.
func (d *decoder) spaces(node *yaml.Node, name string, f *family) (all []param.Space) {
	const most = 100
	for _, entry := range d.sequence(node, name) {
		given := d.mapping(entry, name, f.key, 0)
		for _, m := range d.members(entry, given, name, f) {
			if len(m.parts) > 0 || slices.ContainsFunc(m.params, isRequired) {
				d.fail(entry, "a search cannot tune %s, which is made of other models or files; evaluate it in a sweep without search", m.Name)
			}
			space := param.Space{Name: m.Name, Ranges: map[string]param.Range{}}
			for _, spec := range m.params {
				if node := given.get(spec.Name); node != nil {
					space.Ranges[spec.Name] = d.searchRange(node, spec)
				}
			}
			all = append(all, space)
			if len(all) > most {
				d.fail(entry, "a search takes at most %d entries of %s; give a parameter a list or a range instead", most, name)
			}
		}
	}
	return all
}

// searchRange reads {min, max, log}, or else the values of an axis as choices.
func (d *decoder) searchRange(node *yaml.Node, spec param.Spec) param.Range {
	if !d.isSearchRange(node) || !isNumeric(spec) || spec.Kind == param.Seed {
		choices := d.axis(node, spec, 0)
		if spec.Kind == param.Seed && len(choices) > 1 {
			d.fail(node, "a search takes one %s, since the luckiest is no better on other data", spec.Name)
		}
		if isNumeric(spec) {
			slices.SortFunc(choices, func(a, b string) int { return cmp.Compare((&value{text: a}).float(), (&value{text: b}).float()) })
		}
		return param.Range{Choices: choices}
	}
	least, most := key{Spec: spec}, key{Spec: spec}
	least.Name, least.Optional, most.Name, most.Optional = "min", false, "max", false
	fields := d.decode(node, section("the range of "+spec.Name, "", least, most, optional("log", param.Bool, ""))).fields
	r := param.Range{Min: fields["min"].float(), Max: fields["max"].float(), Log: fields["log"].text == "true"}
	switch {
	case r.Min > r.Max:
		d.fail(node, "the range of %s has its min above its max", spec.Name)
	case r.Log && r.Min < math.SmallestNonzeroFloat32:
		d.fail(node, "the range of %s has log: true, so its min must be above 0", spec.Name)
	case r.Min == r.Max:
		return param.Range{Choices: []string{fields["min"].text}}
	}
	return r
}

func (d *decoder) isSearchRange(node *yaml.Node) bool {
	if node, ok := d.visit(node, 0); !ok || node.Kind != yaml.MappingNode {
		return false
	}
	given := d.mapping(node, "a range", "", 0)
	return given.get("min") != nil || given.get("max") != nil
}

// put writes the keys search and models.
func (s *Search) put(root *yaml.Node) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, space := range s.Spaces {
		entry := mappingOf(yaml.FlowStyle)
		put(entry, "model", scalarOf(space.Name))
		for _, name := range slices.Sorted(maps.Keys(space.Ranges)) {
			r := space.Ranges[name]
			node := nodeOf(r.Choices, 0)
			if r.Choices == nil {
				node = nodeOf(map[string]any{"min": r.Min, "max": r.Max, "log": r.Log}, 0)
			}
			put(entry, name, node)
		}
		list.Content = append(list.Content, entry)
	}
	if len(list.Content) > 0 {
		put(root, "models", list)
	}
	memory := humanize.IBytes(uint64(s.Memory))
	if exact, _ := humanize.ParseBytes(memory); exact != uint64(s.Memory) {
		memory = strconv.FormatInt(s.Memory, 10)
	}
	put(root, "search", nodeOf(map[string]any{"effort": s.Effort, "blend": s.Blend, "memory": memory}, 0))
}
