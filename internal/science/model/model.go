// Package model says what a recommender is to the rest of the program. Each
// family has a package below this one, and package registry lists them.
package model

import (
	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/segment"
)

// Definition is one model of the sweep file. Only Name, Doc and Open are required.
type Definition struct {
	Name   string
	Doc    string // one sentence
	Params []param.Spec
	Parts  []Part
	// Baskets says that the model can score a history of a [graph.Stranger].
	Baskets bool
	// Duplicate says that another model has the same settings, or does the same
	// better. A search then takes this one only if it is named.
	Duplicate bool

	// Check refuses an impossible combination of parameters.
	Check func(Spec) error
	// Needs says what a setting asks of the data set and the sweep.
	Needs func(Spec) Needs
	// Share returns a key that is equal for settings that can share a pass, of
	// this model or another with the same Open. Without it, none do.
	Share func(Spec) string
	// Fits lists what must be computed once before a setting can score.
	Fits func(Spec) []Fit
	// Cost estimates the nanoseconds of one core that a pass spends on a user,
	// before ranking. It only sizes shards.
	Cost func(Spec, *graph.Graph) func(user uint32) float64
	// Room estimates the bytes that each thread's Scorer holds, where that is far more
	// than a few numbers for each user and item.
	Room func(Spec, *graph.Graph) int64
	// Open prepares a pass, and returns a function that makes each thread's Scorer.
	Open func(Pass) func() Scorer
}

// Part is a required key of a model whose value is another model.
type Part struct {
	Name string
	Doc  string
	// Each makes the value a list of models, each of which also takes these parameters.
	Each []param.Spec
}

// Needs lists what a setting cannot do without.
type Needs struct {
	Times     bool // Graph.Recent and Graph.Age
	Strengths bool // Graph.Strength
	Days      bool // Graph.Days
	Repeats   bool // an evaluate.seen that lets a user's own items be listed
	Segments  bool // a segmentation other than none
}

// Or returns all that n or m needs.
func (n Needs) Or(m Needs) Needs {
	return Needs{n.Times || m.Times, n.Strengths || m.Strengths, n.Days || m.Days, n.Repeats || m.Repeats, n.Segments || m.Segments}
}

// Spec is a model with every parameter fixed.
type Spec struct {
	*Definition
	Values param.Values
	Nested map[string]Spec // as in param.Setting.Parts
	// Segmented says whether the cell has a segmentation.
	Segmented bool
}

// PassKey returns a key that is equal for settings that can share a pass.
func (s Spec) PassKey() string {
	if s.Share != nil {
		return s.Share(s)
	}
	return s.Key()
}

// Key returns a text that tells this setting from every other.
func (s Spec) Key() string {
	setting := s.setting()
	setting.Values = param.Values{} // without what an outer model adds, such as a weight
	for _, p := range s.Params {
		if value, ok := s.Values[p.Name]; ok {
			setting.Values[p.Name] = value
		}
	}
	return setting.String()
}

func (s Spec) setting() param.Setting {
	setting := param.Setting{Name: s.Name, Values: s.Values, Parts: map[string]param.Setting{}}
	for name, nested := range s.Nested {
		setting.Parts[name] = nested.setting()
	}
	return setting
}

// Inner returns the models that are nested directly in the setting, in order.
func (s Spec) Inner() (all []Spec) {
	for _, part := range s.Parts {
		all = append(all, s.under(part)...)
	}
	return all
}

func (s Spec) under(part Part) []Spec {
	if part.Each != nil {
		return param.Entries(s.Nested, part.Name)
	}
	return []Spec{s.Nested[part.Name]}
}

// AllNeeds returns the needs of the setting and its parts.
func (s Spec) AllNeeds() (all Needs) {
	s.visit(func(s Spec) {
		if s.Needs != nil {
			all = all.Or(s.Needs(s))
		}
	})
	return all
}

// WithoutBaskets returns the name of the model, or of one of its parts, that cannot
// score a stranger's history, or "" where all can.
func (s Spec) WithoutBaskets() (name string) {
	s.visit(func(s Spec) {
		if !s.Baskets && name == "" {
			name = s.Name
		}
	})
	return name
}

// UserCost returns [Definition.Cost], or one step for each item where there is none.
func (s Spec) UserCost(g *graph.Graph) func(user uint32) float64 {
	if s.Cost != nil {
		return s.Cost(s, g)
	}
	return func(uint32) float64 { return float64(g.Items.Len()) }
}

// AllRoom returns the [Definition.Room] of the setting and its parts.
func (s Spec) AllRoom(g *graph.Graph) (bytes int64) {
	s.visit(func(s Spec) {
		if s.Room != nil {
			bytes += s.Room(s, g)
		}
	})
	return bytes
}

func (s Spec) visit(do func(Spec)) {
	do(s)
	for _, inner := range s.Inner() {
		inner.visit(do)
	}
}

// Pass is a set of settings with one [Spec.PassKey], on one graph.
type Pass struct {
	Graph  *graph.Graph
	Cells  []Cell
	Fitted map[string]array.Set // by Fit.Key
}

// Cell is one of a pass's settings.
type Cell struct {
	Spec
	Groups *segment.Assignment // nil without a segmentation
}
