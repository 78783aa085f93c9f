package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/meander/meander/internal/diversify"
	"github.com/meander/meander/internal/model/registry"
	"github.com/meander/meander/internal/param"
	"github.com/meander/meander/internal/segment"
	"github.com/meander/meander/internal/sweep"
)

// value is one parameter of a cell, under the name of its column. A nested
// model's are named like "seeking.beta".
type value struct {
	name, text string
	isDefault  bool
	isSeed     bool
}

// values lists all that defines a cell but its data, fold and model's name.
func values(cell *sweep.Cell) []value {
	all := appendModel(nil, "", cell.Model)
	all = append(all, value{name: segmentPrefix + "method", text: cell.Segment.Name, isDefault: cell.Segment.Name == param.None})
	all = appendValues(all, segmentPrefix, segment.Params, cell.Segment.Values)
	all = append(all, value{name: diversifyPrefix + "method", text: cell.Diversify.Name, isDefault: cell.Diversify.Name == param.None})
	return appendValues(all, diversifyPrefix, diversify.Params, cell.Diversify.Values)
}

func appendModel(all []value, prefix string, model param.Setting) []value {
	if def := registry.Lookup(model.Name); def != nil {
		all = appendValues(all, prefix, def.Params, model.Values)
	}
	for _, part := range slices.Sorted(maps.Keys(model.Parts)) {
		all = append(all, value{name: prefix + part, text: model.Parts[part].Name})
		all = appendModel(all, prefix+part+".", model.Parts[part])
	}
	return all
}

func appendValues(all []value, prefix string, specs []param.Spec, set param.Values) []value {
	for _, spec := range specs {
		if text, ok := set[spec.Name]; ok {
			isSeed := spec.Kind == param.Seed
			all = append(all, value{prefix + spec.Name, text, isSeed || text == spec.Default, isSeed})
		}
	}
	return all
}

// Labels names cells briefly: by the parameters that are swept for their model,
// or that are not at their defaults.
type Labels struct {
	swept map[modelParam]bool
}

type modelParam struct{ model, name string }

// NewLabels returns labels that tell the cells of a grid apart.
func NewLabels(cells []sweep.Cell) *Labels {
	labels, first := &Labels{swept: map[modelParam]bool{}}, map[modelParam]string{}
	for n := range cells {
		for _, v := range values(&cells[n]) {
			key := modelParam{cells[n].Model.Name, v.name}
			if text, seen := first[key]; !seen {
				first[key] = v.text
			} else if text != v.text {
				labels.swept[key] = true
			}
		}
	}
	return labels
}

// Cell returns a cell's label, as in "beta=0.4 seed=2", without its model's name.
func (l *Labels) Cell(cell *sweep.Cell) string { return l.label(cell, true) }

// setting returns the label that a cell shares with its repeats.
func (l *Labels) setting(cell *sweep.Cell) string { return l.label(cell, false) }

func (l *Labels) label(cell *sweep.Cell, seeds bool) string {
	var words []string
	for _, v := range values(cell) {
		isNone := v.isDefault && v.text == param.None
		if !isNone && (seeds || !v.isSeed) && (!v.isDefault || l.swept[modelParam{cell.Model.Name, v.name}]) {
			words = append(words, strings.TrimSuffix(v.name, "_method")+"="+v.text)
		}
	}
	return strings.Join(words, " ")
}

// segmentation returns the method of a cell's segmentation, and its label.
func (l *Labels) segmentation(cell *sweep.Cell) string {
	words := []string{cell.Segment.Name}
	for _, v := range appendValues(nil, "", segment.Params, cell.Segment.Values) {
		if !v.isDefault || l.swept[modelParam{cell.Model.Name, segmentPrefix + v.name}] {
			words = append(words, v.name+"="+v.text)
		}
	}
	return strings.Join(words, " ")
}
