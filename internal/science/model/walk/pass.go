package walk

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/segment"
)

// pass is what the threads of a pass share. It is read-only once open.
type pass struct {
	*graph.Graph
	degree, inverseDegree []float32 // of each user
	products              *products
	first                 model.Weighting
	forward               forward
	meanJaccard           float32
	// unit turns an engine's sum into a mean over walks.
	unit float64

	weightings []boundWeighting // the distinct ones of the cells
	cells      []cell
	pops       popularities
}

// boundWeighting is a weighting with its item factors on one graph.
type boundWeighting struct {
	*weighting
	factor []float32 // by item; nil where all are 1
	user   []float32 // what pair takes each user by
}

// of returns what pair takes the owner of a history by.
func (w *weighting) of(h graph.History) float32 {
	if w.overlaps {
		return float32(len(h.Items))
	}
	return float32(1 / float64(len(h.Items)))
}

type cell struct {
	groups *segment.Assignment
	// others and seeking are positions in pass.weightings.
	others, seeking int
	// scale is nil where each user has a beta of their own, from betaMin to betaMax.
	scale            *scale
	betaMin, betaMax float64
}

// scale has unit / pop^beta for each of pass.pops and, as a short cut where
// there is room, for each item.
type scale struct{ byPop, byItem []float32 }

// maxByItem bounds the values of all of a pass's scale.byItem.
const maxByItem = 1 << 20

// weighting returns the position in pass.weightings of the one for a user.
func (c *cell) weighting(user uint32) int {
	if user != graph.Stranger && c.groups.Seeking(user) {
		return c.seeking
	}
	return c.others
}

// base returns the walk model of a setting: itself, or the one that it adapts.
func base(s model.Spec) model.Spec {
	if nested, ok := s.Nested["base"]; ok {
		return nested
	}
	return s
}

func open(in model.Pass) func() model.Scorer {
	first := base(in.Cells[0].Spec)
	values := first.Values
	p := newPass(in)
	if values["engine"] == engineExact {
		var h hubs
		if variantsOf[first.Definition].usesHubs(first) { // under routed, the fit may be the other model's
			h = fittedHubs(in.Fitted[hubsFit.Key])
		}
		work := newExactWork(p.Graph, h.sizes())
		return func() model.Scorer { return newExact(p, h, work) }
	}
	l := newLayout(p, values.Int("walks"))
	return func() model.Scorer { return newSampler(p, l, values.Int("seed")) }
}

func newPass(in model.Pass) *pass {
	s := base(in.Cells[0].Spec)
	p := &pass{
		Graph:         in.Graph,
		degree:        in.Graph.Users.Degrees(),
		inverseDegree: in.Graph.Users.ByDegree(func(degree float64) float64 { return 1 / degree }),
		pops:          newPopularities(in.Graph),
		products:      newProducts(in.Graph),
		first:         s.Weighting(),
		forward:       newForward(s.Values.Float("forward"), in.Fitted[timelinesFit.Key]),
		unit:          1 / max(1, s.Values.Float("walks")),
	}
	if s.Values["engine"] == engineExact {
		p.unit = 1 - float64(p.forward.decay)
	}
	if fitted := in.Fitted[meanJaccardFit.Key]; fitted != nil {
		p.meanJaccard = float32(array.Get[float64](fitted, "mean")[0])
	}
	scales := map[float64]*scale{}
	for _, c := range in.Cells {
		walked := base(c.Spec)
		v := variantsOf[walked.Definition].of(walked)
		bound := cell{groups: c.Groups, others: p.bind(v.similar), seeking: p.bind(v.diverse)}
		if walked.Definition == c.Definition {
			beta := c.Values.Float("beta")
			if scales[beta] == nil {
				scales[beta] = p.newScale(beta, (len(scales)+1)*p.Items.Len() <= maxByItem)
			}
			bound.scale = scales[beta]
		} else {
			bound.betaMin, bound.betaMax = c.Values.Float("beta_min"), c.Values.Float("beta_max")
		}
		p.cells = append(p.cells, bound)
	}
	return p
}

// bind returns the position of w in p.weightings, and adds it if need be.
func (p *pass) bind(w *weighting) int {
	if at := slices.IndexFunc(p.weightings, func(b boundWeighting) bool { return b.weighting == w }); at >= 0 {
		return at
	}
	bound := boundWeighting{weighting: w, user: p.inverseDegree}
	if w.overlaps {
		bound.user = p.degree
	}
	if w.item != nil {
		bound.factor = p.Items.ByDegree(func(pop float64) float64 { return w.item(float64(p.Users.Len()), pop) })
	}
	p.weightings = append(p.weightings, bound)
	return len(p.weightings) - 1
}

func (p *pass) newScale(beta float64, byItem bool) *scale {
	s := &scale{byPop: make([]float32, len(p.pops.log2))}
	for pop := range s.byPop {
		s.byPop[pop] = p.scaleOf(uint32(pop), beta)
	}
	if byItem {
		s.byItem = make([]float32, p.Items.Len())
		vec.Gather(s.byItem, s.byPop, p.pops.of)
	}
	return s
}

// scaleOf returns unit / pop^beta for one of p.pops.
func (p *pass) scaleOf(pop uint32, beta float64) float32 {
	return float32(p.unit * portable.Exp2(float64(-beta*p.pops.log2[pop])))
}

// needed appends, in ascending order, the positions of the weightings that any
// of histories has in any cell, and reports whether one of them reads overlaps.
func (p *pass) needed(dst []int, histories ...graph.History) (positions []int, overlaps bool) {
	var set uint
	for c := range p.cells {
		for n := range histories {
			set |= 1 << p.cells[c].weighting(histories[n].User)
		}
	}
	for at, w := range p.weightings {
		if set>>at&1 != 0 {
			dst, overlaps = append(dst, at), overlaps || w.overlaps
		}
	}
	return dst, overlaps
}
