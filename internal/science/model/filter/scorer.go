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

// scorer computes each term once, and each cell only adds them up.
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
	for range e.cells[0].score {
		s.terms = append(s.terms, make([]vec.Lanes, items))
	}
	if e.direct != nil {
		s.middle = make([]vec.Lanes, len(e.gram.Through))
	}
	if e.svd.Factors > 0 {
		s.factors, s.projected = dense.New[float32](batch, e.v.Cols), dense.New[float32](items, batch)
	}
	return s
}

// room returns the bytes that newScorer takes.
func (d design) room(g *graph.Graph) int64 {
	perItem, perUser := vec.LaneCount*(1+len(d.coefficients(1))+len(d.sharpen)), vec.LaneCount*min(1, len(d.direct))
	if d.svd.Factors > 0 {
		perItem += batch
	}
	return 4 * int64(perItem*g.Items.Len()+perUser*g.Users.Len())
}

func (s *scorer) Score(histories []graph.History, sink model.Sink) {
	for first := 0; first < len(histories); first += vec.LaneCount {
		group := histories[first:min(first+vec.LaneCount, len(histories))]
		if s.svd.Factors > 0 && first%batch == 0 {
			s.project(histories[first:min(first+batch, len(histories))])
		}
		if len(s.direct) > 0 {
			s.smooth(group)
		}
		if s.svd.Factors > 0 {
			vec.ScaleLanes(vec.Flat(s.terms[len(s.direct)]), s.projected.Data[first%batch:], s.lowOut, vec.LaneCount, batch)
		}
		for n, m := range s.cells {
			if n == 0 || !slices.Equal(m.y, s.cells[n-1].y) {
				s.sharpen(m.y)
			}
			s.combine(m.score)
			for lane := range group {
				sink.User(first+lane, nil)
				sink.Scores(m.cell, s.scores.Row(lane))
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

// smooth sets the terms of x·F, with a history in each lane.
func (s *scorer) smooth(group []graph.History) {
	t := s.terms[:len(s.direct)]
	clear(t[0])
	s.items = s.items[:0]
	for lane, h := range group {
		for at, weight := range s.weigher.Of(h) {
			t[0][h.Items[at]][lane] = weight * s.in[h.Items[at]]
		}
		s.items = append(s.items, h.Items...)
	}
	slices.Sort(s.items)
	s.gram.SpreadFew(s.middle, t[0], slices.Compact(s.items))
	if len(t) == 1 {
		s.gram.Collect(t[0], s.middle)
		return
	}
	s.gram.Recur(t[1], s.middle, t[0], nil, -2, 1)
	for k := 2; k < len(t); k++ {
		s.gram.Spread(s.middle, t[k-1])
		s.gram.Recur(t[k], s.middle, t[k-1], t[k-2], -4, 2)
	}
}

// sharpen sets the terms y·P, y·P² and so on, for the y with those coefficients.
func (s *scorer) sharpen(y []float32) {
	powers := s.terms[len(y):]
	if len(powers) == 0 {
		return
	}
	last := powers[0]
	for from := 0; from < len(last); from += len(s.sum) {
		s.add(last[from:min(from+len(s.sum), len(last))], from, y)
	}
	for _, next := range powers {
		s.gram.Spread(s.middle, last)
		s.gram.Collect(next, s.middle)
		last = next
	}
}

// combine sets scores.
func (s *scorer) combine(coefficients []float32) {
	for from := 0; from < s.scores.Cols; from += len(s.sum) {
		to := min(from+len(s.sum), s.scores.Cols)
		sum := s.add(s.sum[:to-from], from, coefficients)
		vec.ScaleLanes(sum, sum, s.out[from:to], vec.LaneCount, vec.LaneCount)
		dense.Copy(s.scores.SliceCols(from, to), dense.Of(sum, to-from, vec.LaneCount).T())
	}
}

// add sets dst, which is short enough to stay in the cache, to the weighted sum
// of the terms from an item on, and returns its values.
func (s *scorer) add(dst []vec.Lanes, from int, coefficients []float32) []float32 {
	sum := vec.Flat(dst)
	vec.Affine(sum, vec.Flat(s.terms[0][from:]), coefficients[0], 0)
	for k := 1; k < len(coefficients); k++ {
		vec.AddScaled(sum, vec.Flat(s.terms[k][from:]), coefficients[k])
	}
	return sum
}
