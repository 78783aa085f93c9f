package prepare

import (
	"maps"
	"slices"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/distance"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

func distanceNeeds(sw *sweep.Sweep) distance.Needs {
	if def := distance.Lookup(sw.Evaluate.Distance); def != nil {
		return def.Needs
	}
	return distance.Needs{}
}

func needsOf(setting param.Setting) model.Needs {
	spec, err := registry.Resolve(setting, true)
	if err != nil {
		return model.Needs{}
	}
	return spec.AllNeeds()
}

// modelNeeds returns what a sweep's models need of a data set that has the given
// things. A search may try anything that it has.
func modelNeeds(sw *sweep.Sweep, has model.Needs) (all model.Needs) {
	if sw.Search != nil {
		all = has
	}
	for _, setting := range sw.Models {
		all = all.Or(needsOf(setting))
	}
	return all
}

// usesRepeats reports whether anything in a sweep can depend on repeated events.
func usesRepeats(sw *sweep.Sweep) bool {
	needs := modelNeeds(sw, model.Needs{Strengths: true})
	return needs.Times || needs.Strengths || needs.Days || sw.Evaluate.ListsSeen()
}

// graphRequest describes the graphs of a data set, but for their hold-out and users.
func graphRequest(m *shard.Manifest, src *source) split.Request {
	sw := &m.Sweep
	needs := modelNeeds(sw, m.Offers(src.index))
	return split.Request{
		Everyone: src.Split.By == split.ByNone, Candidates: sw.Evaluate.Candidates, Seen: sw.Evaluate.Seen,
		Recent: needs.Times, Strengths: needs.Strengths, Days: needs.Days, Ratings: distanceNeeds(sw).Ratings,
	}
}

// checkModels refuses a prepared data set that lacks what the models or evaluate.seen need.
func (d *Data) checkModels(src *source) error {
	sw, has := &d.Manifest.Sweep, d.Manifest.Offers(src.index)
	for _, setting := range sw.Models {
		switch needs := needsOf(setting); {
		case needs.Times && !has.Times:
			return fault.Inputf("%s with recency or forward needs timestamps that differ within a user; name their column under columns.time, or drop that parameter", setting.Name)
		case needs.Days && !src.data.History.Time.Present():
			return fault.Inputf("%s with half_life needs timestamps; name their column under columns.time, or drop half_life", setting.Name)
		case needs.Strengths && !has.Strengths:
			d.notice("%s: strength changes nothing, because the data has no repeated events and no weights", src.Name)
		}
	}
	return split.CheckSeen(sw.Evaluate.Seen, src.Split)
}

// noteTypes points out listed event types that never occur, which may be misspelt.
func (d *Data) noteTypes(src *source) {
	var found []string
	for _, t := range src.data.Types {
		found = append(found, t.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(src.Events)) {
		if !slices.Contains(found, name) {
			d.notice("%s: no row has the event type %q%s", src.Name, name, param.Hint(name, found))
		}
	}
}

// checkDistance refuses a data set that lacks what the distance, or a metric of evaluate.select, needs.
func (d *Data) checkDistance(data *dataset.Data) error {
	sw := &d.Manifest.Sweep
	if sw.Evaluate.Select.Uses("genre_diversity") && !data.Catalog.Genres.Present() {
		return fault.Inputf("select uses genre_diversity, which needs genres or categories; name a table of them under items")
	}
	var lacks string
	switch needs := distanceNeeds(sw); {
	case needs.Ratings && !data.Log.Rated:
		lacks = "ratings; name their column under columns.rating"
	case needs.Genres && !data.Catalog.Genres.Present():
		lacks = "genres or categories; name a table of them under items, or point path at the folder that has the movies or business file"
	case needs.Genome && !data.Catalog.Genome.Present():
		lacks = "a tag genome; name one under genome"
	default:
		return nil
	}
	return fault.Inputf("evaluate.distance: %s needs %s, or use %s", sw.Evaluate.Distance, lacks, distance.Default)
}
