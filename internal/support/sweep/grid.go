package sweep

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/param"
)

// placed is a setting with the entry that made it, for messages.
type placed struct {
	param.Setting
	node *yaml.Node
}

// grids expands a list of entries into their distinct settings.
func (d *decoder) grids(node *yaml.Node, name string, f *family, depth int) (all []placed) {
	seen := map[string]bool{}
	for _, entry := range d.sequence(node, name) {
		given := d.mapping(entry, name, f.key, depth)
		for _, m := range d.members(entry, given, name, f) {
			for _, setting := range d.expand(entry, given, m, depth) {
				if key := setting.String(); !seen[key] {
					seen[key], all = true, append(all, placed{setting, entry})
				}
			}
			if len(all) > MaxCells {
				d.tooMany(entry, name)
			}
		}
	}
	return all
}

// members returns the models or methods that an entry lists. Each of its keys
// must belong to one of them, and the others ignore it.
func (d *decoder) members(entry *yaml.Node, given pairs, name string, f *family) (listed []member) {
	spec := f.spec()
	node := given.get(f.key)
	if node == nil {
		for _, p := range given {
			if strings.Contains(param.Hint(p.key.Value, []string{f.key}), "did you mean") {
				d.refuseUnknown(pairs{p}, name, []string{f.key})
			}
		}
		d.fail(entry, "this entry of %s needs %q, which is %s", name, f.key, kindName(spec))
		return nil
	}
	names := d.axis(node, spec, 0)
	if d.err != nil {
		return nil
	}
	valid := []string{f.key}
	for _, name := range names {
		m := f.members[slices.Index(spec.Choices, name)]
		listed, valid = append(listed, m), append(valid, m.keys()...)
	}
	valid = distinct(valid, func(name string) string { return name })
	d.refuseUnknown(given, f.key+" "+strings.Join(names, ", "), valid)
	return listed
}

// expand returns one member's settings. The last parameter varies fastest.
func (d *decoder) expand(entry *yaml.Node, given pairs, m member, depth int) []param.Setting {
	axes := make([][]string, len(m.params))
	for n, spec := range m.params {
		axes[n] = d.values(entry, given.get(spec.Name), m, spec)
	}
	settings := []param.Setting{{Name: m.Name, Values: param.Values{}}}
	for n, spec := range m.params {
		texts := axes[n]
		settings = d.multiply(entry, settings, len(texts), spec.Applies, func(s *param.Setting, n int) {
			s.Values[spec.Name] = texts[n]
		})
	}
	for _, part := range m.parts {
		node := given.get(part.Name)
		if node == nil {
			d.fail(entry, "%s needs %q, which is a model", m.Name, part.Name)
			return nil
		}
		settings = d.nest(entry, node, settings, part, depth)
	}
	for n := range settings {
		if len(settings[n].Values) == 0 {
			settings[n].Values = nil
		}
	}
	return settings
}

// nest multiplies settings by the grid of a part, or of each entry of a list of parts.
func (d *decoder) nest(entry, node *yaml.Node, settings []param.Setting, part model.Part, depth int) []param.Setting {
	f, grids := models().with(part.Each), []*yaml.Node{node}
	if part.Each != nil {
		if grids = d.sequence(node, part.Name); len(grids) > param.MaxEntries {
			d.fail(node, "%s has %d models, and the limit is %d", part.Name, len(grids), param.MaxEntries)
		}
	}
	for at, grid := range grids {
		name, nested := part.Name, d.grids(grid, part.Name, f, depth+1)
		if part.Each != nil {
			name = param.Entry(name, at)
		}
		settings = d.multiply(entry, settings, len(nested), nil, func(s *param.Setting, n int) {
			if s.Parts == nil {
				s.Parts = map[string]param.Setting{}
			}
			s.Parts[name] = nested[n].Setting
		})
	}
	return settings
}

// values returns a parameter's axis or its default: none, if it may be left out.
func (d *decoder) values(entry, node *yaml.Node, m member, spec param.Spec) []string {
	switch {
	case node != nil:
		return d.axis(node, spec, 0)
	case spec.Default != "":
		return []string{spec.Default}
	case spec.Kind == param.Seed:
		return []string{d.seed}
	case isRequired(spec):
		d.fail(entry, "%s needs %q, which is %s", m.Name, spec.Name, kindName(spec))
	}
	return nil
}

func isRequired(spec param.Spec) bool {
	return spec.Default == "" && spec.Kind != param.Seed && !spec.Optional
}

// multiply replaces each setting to which an axis applies with one for each of
// its n values. It counts first, so that a grid past the limit costs nothing.
func (d *decoder) multiply(entry *yaml.Node, settings []param.Setting, n int,
	applies func(param.Values) bool, set func(s *param.Setting, n int),
) []param.Setting {
	if n == 0 {
		return settings
	}
	if applies == nil {
		applies = func(param.Values) bool { return true }
	}
	size := len(settings)
	for _, s := range settings {
		if applies(s.Values) {
			size += n - 1
		}
	}
	if size > MaxCells {
		d.tooMany(entry, "this entry")
	}
	d.steps += size - len(settings)
	if _, ok := d.visit(entry, 0); !ok {
		return nil
	}
	grown := make([]param.Setting, 0, size)
	for _, s := range settings {
		if !applies(s.Values) {
			grown = append(grown, s)
			continue
		}
		for at := range n {
			next := s
			if at < n-1 {
				next.Values, next.Parts = maps.Clone(s.Values), maps.Clone(s.Parts)
			}
			set(&next, at)
			grown = append(grown, next)
		}
	}
	return grown
}
