package blend

import (
	"slices"

	"github.com/meander/meander/internal/numeric/portable"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/segment"
)

// mix is the blends of a pass that have the same groups of users, and so the
// same shortlists. Its threads share it.
type mix struct {
	candidates    int
	logPopularity []float32
	sums          []sum
	// parts counts the distinct ones. They are numbered from 0, those of the
	// nominating passes first: early counts these.
	parts, early       int
	nominators         []int
	nominating, others []partPass
}

// sum is one cell of the pass.
type sum struct {
	cell       int
	popularity float32
	parts      []int
	weights    []float32
}

// partPass scores the parts that are numbered on from first.
type partPass struct {
	first     int
	newScorer func() model.Scorer
}

func open(pass model.Pass) func() model.Scorer {
	logs := LogPopularity(pass.Graph)
	var mixes []*mix
	done := map[*segment.Assignment]bool{}
	for _, cell := range pass.Cells {
		if !done[cell.Groups] {
			done[cell.Groups], mixes = true, append(mixes, newMix(pass, cell, logs))
		}
	}
	return func() model.Scorer {
		var all scorers
		for _, m := range mixes {
			all = append(all, newScorer(m))
		}
		return all
	}
}

type scorers []*scorer

func (all scorers) Score(histories []graph.History, sink model.Sink) {
	for _, s := range all {
		s.score(histories, sink)
	}
}

// LogPopularity returns ln pop(i) for each item.
func LogPopularity(g *graph.Graph) []float32 {
	logs := make([]float32, g.Items.Len())
	for item := range logs {
		logs[item] = float32(portable.Log(float64(g.Items.Degree(uint32(item)))))
	}
	return logs
}

// newMix opens the parts of every cell that has the groups of first.
func newMix(pass model.Pass, first model.Cell, logPopularity []float32) *mix {
	m := &mix{candidates: first.Values.Int(Candidates), logPopularity: logPopularity}
	listed := nominators(first.Spec)
	nominating := len(byPass(listed))
	for _, cell := range pass.Cells {
		if cell.Groups == first.Groups {
			listed = append(listed, cell.Inner()...)
		}
	}

	number := map[string]int{}
	for n, sharing := range byPass(listed) {
		inner := pass
		inner.Cells = nil
		for at, part := range sharing {
			number[part.Key()] = m.parts + at
			inner.Cells = append(inner.Cells, model.Cell{Spec: part, Groups: first.Groups})
		}
		opened := partPass{m.parts, sharing[0].Open(inner)}
		m.parts += len(sharing)
		if n < nominating {
			m.nominating, m.early = append(m.nominating, opened), m.parts
		} else {
			m.others = append(m.others, opened)
		}
	}
	for _, part := range nominators(first.Spec) {
		m.nominators = append(m.nominators, number[part.Key()])
	}
	for n, cell := range pass.Cells {
		if cell.Groups == first.Groups {
			m.sums = append(m.sums, newSum(n, cell.Spec, number))
		}
	}
	return m
}

func newSum(cell int, s model.Spec, number map[string]int) sum {
	own := sum{cell: cell, popularity: float32(s.Values.Float(Popularity))}
	for _, part := range s.Inner() {
		if weight := part.Values.Float(weightKey); weight != 0 {
			own.parts, own.weights = append(own.parts, number[part.Key()]), append(own.weights, float32(weight))
		}
	}
	return own
}

// byPass groups the distinct parts by the pass that they can share, in order of first appearance.
func byPass(parts []model.Spec) (passes [][]model.Spec) {
	var keys []string
	seen := map[string]bool{}
	for _, part := range parts {
		if seen[part.Key()] {
			continue
		}
		seen[part.Key()] = true
		at := slices.Index(keys, part.PassKey())
		if at < 0 {
			at, keys, passes = len(keys), append(keys, part.PassKey()), append(passes, nil)
		}
		passes[at] = append(passes[at], part)
	}
	return passes
}
