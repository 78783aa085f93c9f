package search

import (
	"slices"

	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/shard"
)

// candidate is a setting that may become a part of a blend.
type candidate struct {
	setting param.Setting
	space   *space
	point   point
	// novelty is its squared distance to the nearest of its space that is in the pool, and −1 once it is itself.
	novelty float64
	// thrift falls with what it would add to the final bill, and with each of its space that is in the pool.
	thrift float64
}

// pool orders settings by how much they may add to a blend: the finalists, and
// then always the one least like those before it. Unlike parts help more than good ones.
func (s *Search) pool(done []shard.Round, finalists []shard.Trial, final *bill) (pool []param.Setting) {
	all := s.candidates(done, finalists, final)
	for len(pool) < min(len(all), 3*poolSize) {
		next := &all[len(pool)]
		if len(pool) >= len(finalists) {
			for n := range all {
				if all[n].novelty*all[n].thrift > next.novelty*next.thrift {
					next = &all[n]
				}
			}
		}
		if next.novelty <= 0 && len(pool) >= len(finalists) {
			break
		}
		pool, next.novelty = append(pool, next.setting), -1
		for n := range all {
			if other := &all[n]; other.space == next.space {
				other.novelty, other.thrift = min(other.novelty, other.point.distance(next.point)), other.thrift*0.8
			}
		}
	}
	return pool
}

// candidates returns the finalists, what they become at the ends of their cheap axes, and all that was tried.
func (s *Search) candidates(done []shard.Round, finalists []shard.Trial, final *bill) (all []candidate) {
	add := func(sp *space, setting param.Setting) {
		thrift := 1 / float64(final.quote(resolve(setting))+share(s.budget, blendBudget/20))
		all = append(all, candidate{setting: setting, space: sp, point: sp.point(setting), novelty: 1, thrift: thrift})
	}
	for _, trial := range finalists {
		add(s.spaceOf(trial), trial.Model)
	}
	for _, trial := range finalists {
		sp := s.spaceOf(trial)
		for _, a := range sp.cheapAxes(trial.Model) {
			for _, text := range []string{a.at(0), a.at(1), sp.home[a.name]} {
				if setting := sp.with(trial.Model, a, text); s.objection(resolve(setting)) == nil {
					add(sp, setting)
				}
			}
		}
	}
	for _, trial := range s.goal.byMerit(trialsOf(done, shard.Tuning)) {
		add(s.spaceOf(trial), trial.Model)
	}
	return all
}

func (s *Search) spaceOf(trial shard.Trial) *space {
	return s.spaces[slices.IndexFunc(s.spaces, func(sp *space) bool { return sp.number == trial.Space })]
}
