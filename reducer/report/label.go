package report

import (
	"strconv"
	"strings"

	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/blend"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/support/sweep"
)

// axis is a parameter of one model or method.
type axis struct {
	owner string
	// column is its name in the metrics table. A nested model's are named like "seeking.beta".
	column string
}

// value is a cell's place on an axis.
type value struct {
	axis
	name, text string // as a label has them
	// notable is set where a label has the value even if the whole grid shares it.
	notable bool
}

// values lists all that defines a cell but its data, its fold and its model's name.
func values(cell *sweep.Cell) []value {
	owner := cell.Model.Name
	if owner == blend.Name { // a search gives each data set a blend of its own, which is no axis
		owner += " " + cell.Dataset
	}
	all := appendModel(nil, owner, "", cell.Model)
	all = appendMethod(all, segmentPrefix, cell.Segment, segment.Params)
	return appendMethod(all, diversifyPrefix, cell.Diversify, diversify.Params)
}

func appendModel(all []value, owner, prefix string, model param.Setting) []value {
	def := registry.Lookup(model.Name)
	if def == nil {
		return all
	}
	for _, spec := range def.Params {
		if text, ok := model.Values[spec.Name]; ok {
			name := prefix + spec.Name
			all = append(all, value{axis{owner, name}, name, text, spec.Name != param.SeedName && text != spec.Default})
		}
	}
	for _, part := range def.Parts {
		name, nested := prefix+part.Name, model.Parts[part.Name]
		if part.Each != nil {
			all = appendList(all, owner, name, part, param.Entries(model.Parts, part.Name))
			continue
		}
		all = append(all, value{axis: axis{owner, name}, name: name, text: nested.Name, notable: true})
		all = appendModel(all, owner+" "+nested.Name, name+".", nested)
	}
	return all
}

// appendList counts a list of parts. Their own values are in a label only where the grid sweeps them.
func appendList(all []value, owner, name string, part model.Part, list []param.Setting) []value {
	all = append(all, value{axis: axis{owner, name}, name: name, text: strconv.Itoa(len(list)), notable: true})
	first := len(all)
	for n, entry := range list {
		name := param.Entry(name, n)
		all = append(all, value{axis: axis{owner, name}, name: name, text: entry.Name})
		all = appendModel(all, owner+" "+entry.Name, name+".", entry)
		for _, spec := range part.Each {
			all = append(all, value{axis: axis{owner, name + "." + spec.Name}, name: name + "." + spec.Name, text: entry.Values[spec.Name]})
		}
	}
	for n := first; n < len(all); n++ {
		all[n].notable = false
	}
	return all
}

func appendMethod(all []value, prefix string, method param.Setting, specs []param.Spec) []value {
	all = append(all, value{
		column: prefix + "method", name: strings.TrimSuffix(prefix, "_"), text: method.Name,
		notable: prefix == diversifyPrefix, // unlike a segmentation, it changes the lists
	})
	for _, spec := range specs {
		if text, ok := method.Values[spec.Name]; ok {
			all = append(all, value{axis: axis{method.Name, prefix + spec.Name}, name: spec.Name, text: text})
		}
	}
	return all
}

// Labels names cells briefly: by the parameters that the grid sweeps, and those
// of the model that are not at their defaults.
type Labels struct {
	swept map[axis]bool
}

// NewLabels returns labels that tell the cells of a grid apart.
func NewLabels(cells []sweep.Cell) *Labels {
	labels, first := &Labels{swept: map[axis]bool{}}, map[axis]string{}
	for n := range cells {
		for _, v := range values(&cells[n]) {
			if text, seen := first[v.axis]; !seen {
				first[v.axis] = v.text
			} else if text != v.text {
				labels.swept[v.axis] = true
				if strings.HasPrefix(v.column, segmentPrefix) { // its parameters need the method before them
					labels.swept[axis{column: segmentPrefix + "method"}] = true
				}
			}
		}
	}
	return labels
}

// Cell returns a cell's label without its model's name, as in "beta=0.4 seed=2 diversify=mmr lambda=0.7".
func (l *Labels) Cell(cell *sweep.Cell) string { return strings.Join(l.words(values(cell)), " ") }

// Name returns a cell's model and label, as in "trw beta=0.4 diversify=pct-r candidates=30".
func (l *Labels) Name(cell *sweep.Cell) string {
	return strings.TrimSpace(cell.Model.Name + " " + l.Cell(cell))
}

// setting returns the label that a cell shares with its repeats.
func (l *Labels) setting(cell *sweep.Cell) string {
	return strings.Join(l.words(withoutSeeds(cell)), " ")
}

// segmentation returns the label of a cell's segmentation, as in "buckets distance=cosine".
func (l *Labels) segmentation(cell *sweep.Cell) string {
	params := appendMethod(nil, segmentPrefix, cell.Segment, segment.Params)[1:]
	return strings.Join(append([]string{cell.Segment.Name}, l.words(params)...), " ")
}

func (l *Labels) words(all []value) (words []string) {
	for _, v := range all {
		if noMethod := v.owner == "" && v.text == param.None; !noMethod && (v.notable || l.swept[v.axis]) {
			words = append(words, param.Spell(v.name, v.text))
		}
	}
	return words
}

// fixed returns the parameters that have one value wherever the grid has their
// model or method, as words like "walks=15000" under that model's or method's name.
func (l *Labels) fixed(cells []sweep.Cell) (owners []string, words map[string][]string) {
	words = map[string][]string{}
	seen := map[axis]bool{}
	for n := range cells {
		for _, v := range values(&cells[n]) {
			if v.owner == "" || l.swept[v.axis] || seen[v.axis] {
				continue
			}
			if words[v.owner] == nil {
				owners = append(owners, v.owner)
			}
			seen[v.axis], words[v.owner] = true, append(words[v.owner], param.Spell(v.name, v.text))
		}
	}
	return owners, words
}

func withoutSeeds(cell *sweep.Cell) []value {
	return values(&sweep.Cell{
		Dataset: cell.Dataset,
		Model:   cell.Model.WithoutSeeds(), Segment: cell.Segment.WithoutSeeds(), Diversify: cell.Diversify.WithoutSeeds(),
	})
}
