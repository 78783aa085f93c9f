package sweep

import (
	"maps"
	"slices"
	"strings"

	"github.com/meander/meander/internal/science/param"
)

// alwaysInID has the parameters that are part of a cell's id even at their
// default. Any other counts only where it differs from its default, so a new
// parameter changes no id. Editing this table would change released ids.
var alwaysInID = map[string]string{
	"trw": "engine walks beta recency", "p3": "engine walks beta recency", "anp3": "engine walks beta recency",
	"nrrw": "engine walks beta recency variant", "tfidfrw": "engine walks beta recency variant",
	"itemknn": "neighbors shrink", "userknn": "neighbors shrink", "rp3beta": "neighbors alpha beta normalize",
	"bprmf": "factors epochs rate reg", "ease": "l2", "adaptive": "beta_min beta_max",

	"buckets":   "features distance threshold tfidf first buckets ends psi scope",
	"iwbuckets": "features distance threshold tfidf first buckets gamma scope",
	"shannon":   "features threshold first scope",

	"pct-r": "candidates", "pct-d": "candidates", "pct-c": "candidates", "ct": "candidates", "greedy": "candidates",
	"optd": "candidates", "swap": "candidates slack", "mmr": "candidates lambda",
}

// Identity returns a model's setting without the defaults that a cell's id leaves
// out. So it stays the same when the model gains a parameter.
func Identity(model param.Setting) param.Setting { return models().identity(model) }

// identity returns a setting as ids and digests take it.
func (f *family) identity(setting param.Setting) param.Setting {
	return f.rewrite(setting, func(m member, spec param.Spec, values param.Values) {
		if values[spec.Name] == spec.Default && !slices.Contains(strings.Fields(alwaysInID[m.Name]), spec.Name) {
			delete(values, spec.Name)
		}
	})
}

// complete returns a stored setting with the default of each parameter that was added since.
func (f *family) complete(setting param.Setting) param.Setting {
	return f.rewrite(setting, func(_ member, spec param.Spec, values param.Values) {
		if _, has := values[spec.Name]; !has && spec.Default != "" && (spec.Applies == nil || spec.Applies(values)) {
			values[spec.Name] = spec.Default
		}
	})
}

// rewrite returns a copy of setting in which edit has seen each parameter, of its parts too.
func (f *family) rewrite(setting param.Setting, edit func(member, param.Spec, param.Values)) param.Setting {
	at := slices.IndexFunc(f.members, func(m member) bool { return m.Name == setting.Name })
	if at < 0 {
		return setting
	}
	values := param.Values{}
	maps.Copy(values, setting.Values)
	for _, spec := range f.members[at].params {
		edit(f.members[at], spec, values)
	}
	if setting.Values = values; len(values) == 0 {
		setting.Values = nil
	}
	setting.Parts = maps.Clone(setting.Parts)
	for name, part := range setting.Parts {
		setting.Parts[name] = f.rewrite(part, edit)
	}
	return setting
}

// Complete gives a stored sweep and its cells the defaults of the parameters
// that were added after they were stored.
func (s *Sweep) Complete(cells []Cell) {
	s.eachSetting((*family).complete)
	m, g, d := models(), segmentations(), diversifiers()
	for n := range cells {
		cell := &cells[n]
		cell.Model, cell.Segment, cell.Diversify = m.complete(cell.Model), g.complete(cell.Segment), d.complete(cell.Diversify)
	}
}

// eachSetting replaces the sweep's lists of settings with changed copies.
func (s *Sweep) eachSetting(change func(*family, param.Setting) param.Setting) {
	for list, f := range map[*[]param.Setting]*family{&s.Models: models(), &s.Segments: segmentations(), &s.Diversify: diversifiers()} {
		*list = slices.Clone(*list)
		for n, setting := range *list {
			(*list)[n] = change(f, setting)
		}
	}
}
