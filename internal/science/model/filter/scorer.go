package filter

import (
	"slices"

	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
)

// batch is how many histories are multiplied by V at once: enough for the
// product not to wait for memory. They then go through P sixteen at a time.
const batch = 64

// scorer computes every term of both polynomials once, and each cell only adds them up.
type scorer struct {
	*engine
	weigher model.Weigher

	factors   dense.Matrix[float32] // x·V, a row for each history
	packed    dense.Packed[float32]
	projected dense.Matrix[float32] // x·V·Vᵀ, a column for each history
	terms     [][]vec.Lanes         // by item, for each coefficient
	middle    []vec.Lanes           // by user
	items     []uint32              // those that the histories have
	scores    dense.Matrix[float32] // a row for each lane
	sum       [128]vec.Lanes
}

func (e *engine) newScorer() model.Scorer {
	items := len(e.in)
	s := &scorer{engine: e, weigher: model.Weigher{Weighting: e.weighting}, scores: dense.New[float32](vec.LaneCount, items)}
	for range e.coefficients[0] {
		s.terms = append(s.terms, make([]vec.Lanes, items))
	}
	if e.direct != nil {
		s.middle = make([]vec.Lanes, len(e.gram.Through))
	}
	if e.low != nil {
		s.factors, s.projected = dense.New[float32](batch, e.v.Cols), dense.New[float32](items, batch)
	}
	return s
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	direct, low := s.terms[:len(s.direct)], s.terms[len(s.direct):]
	for first := 0; first < len(histories); first += vec.LaneCount {
		group := histories[first:min(first+vec.LaneCount, len(histories))]
		if len(low) > 0 {
			if first%batch == 0 {
				s.project(histories[first:min(first+batch, len(histories))])
			}
			vec.ScaleLanes(vec.Flat(low[0]), s.projected.Data[first%batch:], s.lowOut, vec.LaneCount, batch)
			s.recur(low, nil)
		}
		if len(direct) > 0 {
			s.start(direct[0], group)
			s.recur(direct, s.items)
		}
		for cell, coefficients := range s.coefficients {
			s.combine(coefficients)
			for lane := range group {
				sink.User(first+lane, nil)
				sink.Scores(cell, s.scores.Row(lane))
			}
		}
	}
}

// project sets projected.
func (s *scorer) project(histories []graph.History) {
	clear(s.factors.Data)
	for n, h := range histories {
		for at, x := range s.weigher.Of(h) {
			item := h.Items[at]
			vec.AddScaled(s.factors.Row(n), s.v.Row(int(item)), x*s.lowIn[item])
		}
	}
	s.packed.Pack(s.factors.T())
	s.packed.Mul(s.projected, s.v)
}

// start replaces the last group's histories in x by these, one in each lane.
func (s *scorer) start(x []vec.Lanes, group []graph.History) {
	for _, item := range s.items {
		x[item] = vec.Lanes{}
	}
	s.items = s.items[:0]
	for lane, h := range group {
		for at, weight := range s.weigher.Of(h) {
			x[h.Items[at]][lane] = weight * s.in[h.Items[at]]
		}
		s.items = append(s.items, h.Items...)
	}
	slices.Sort(s.items)
	s.items = slices.Compact(s.items)
}

// recur sets each later term k to the first times T_k(I − 2P). few, unless it
// is nil, lists the only items at which the first is not zero.
func (s *scorer) recur(terms [][]vec.Lanes, few []uint32) {
	for k := 1; k < len(terms); k++ {
		if k == 1 && few != nil {
			s.gram.SpreadFew(s.middle, terms[0], few)
		} else {
			s.gram.Spread(s.middle, terms[k-1])
		}
		if k == 1 {
			s.gram.Recur(terms[1], s.middle, terms[0], nil, -2, 1)
		} else {
			s.gram.Recur(terms[k], s.middle, terms[k-1], terms[k-2], -4, 2)
		}
	}
}

// combine sets scores, a few items at a time so that their sums stay in the cache.
func (s *scorer) combine(coefficients []float32) {
	for from := 0; from < s.scores.Cols; from += len(s.sum) {
		to := min(from+len(s.sum), s.scores.Cols)
		sum := vec.Flat(s.sum[:to-from])
		vec.Affine(sum, vec.Flat(s.terms[0][from:to]), coefficients[0], 0)
		for k := 1; k < len(coefficients); k++ {
			vec.AddScaled(sum, vec.Flat(s.terms[k][from:to]), coefficients[k])
		}
		vec.ScaleLanes(sum, sum, s.out[from:to], vec.LaneCount, vec.LaneCount)
		dense.Copy(s.scores.SliceCols(from, to), dense.Of(sum, to-from, vec.LaneCount).T())
	}
}
