package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/param"
	"github.com/meander/meander/shard"
)

const (
	// variations is how many settings that need no new fit go with each that does.
	variations = 4
	// draws is how many random settings the most promising one is chosen from.
	draws = 96
)

// tuner chooses one model's trials in one round.
type tuner struct {
	*space
	search  *Search
	bill    *bill
	random  rng.Stream
	outlook *outlook

	ranked []shard.Trial   // those of earlier rounds, by merit
	taken  []param.Setting // in this round or before
	keys   map[string]bool // of taken
	spent  time.Duration
	weight float64
	reach  float64 // the distance of the farthest draws
	// dearAxes counts those along which a setting needs a new fit.
	dearAxes int
	// trials and fits are how many more the model can have in this round. Past a
	// few for each axis, more would only fit the validation set's noise.
	trials, fits int
}

func (s *Search) newTuner(sp *space, tried []shard.Trial, b *bill, random rng.Stream) *tuner {
	tried = slices.DeleteFunc(slices.Clone(tried), func(t shard.Trial) bool { return t.Space != sp.number })
	t := &tuner{space: sp, search: s, bill: b, random: random, reach: anywhere, ranked: s.goal.byMerit(tried), keys: map[string]bool{}, spent: Work(tried)}
	for _, trial := range tried {
		t.taken, t.keys[trial.Model.String()] = append(t.taken, trial.Model), true
	}
	if len(tried) > 0 { // the budget has paid for the first trial, so it hardly counts against the model
		t.spent -= share(tried[0].Work, 0.75)
	}
	perRound := s.sweep.Search.Effort * 7 / float64(s.rounds)
	t.trials = int(math.Ceil(perRound * float64(3*len(sp.axes))))
	t.dearAxes = len(sp.axes) - len(sp.cheapAxes(sp.start))
	t.fits = int(math.Ceil(perRound * float64(t.dearAxes)))
	t.outlook = newOutlook(sp, s.goal, tried)
	return t
}

// begin returns the model's first trials, which it gets whatever they cost.
func (t *tuner) begin() []shard.Trial {
	return t.vary([]shard.Trial{t.take(t.start)}, t.search.budget/time.Duration(t.search.rounds*len(t.search.spaces)))
}

// turn returns some trials within that work: one with a new fit, and variations
// that need none. It returns none if the model has had its share of the round.
func (t *tuner) turn(most time.Duration) (trials []shard.Trial) {
	if t.fits > 0 && t.trials > 0 {
		t.fits--
		trials = t.takeFirst(slices.Concat(t.probes(), t.mostPromising(t.leaders(), t.axes)), most)
	}
	return t.vary(trials, most-Work(trials))
}

// vary adds variations of a turn's first trial and of the best so far.
func (t *tuner) vary(trials []shard.Trial, most time.Duration) []shard.Trial {
	around := t.leaders()
	if len(trials) > 0 {
		around = []param.Setting{trials[0].Model, around[0]}
	}
	axes := t.cheapAxes(around[0])
	for n := 0; n < min(variations, 2*len(axes)) && t.trials > 0; n++ {
		next := t.takeFirst(t.mostPromising(around, axes), most)
		trials, most = append(trials, next...), most-Work(next)
	}
	return trials
}

// leaders returns the settings that new ones are drawn around. The best has half of the draws.
func (t *tuner) leaders() []param.Setting {
	if len(t.ranked) == 0 {
		return []param.Setting{t.start}
	}
	var leaders []param.Setting
	for _, at := range []int{0, 0, 1, 2} {
		leaders = append(leaders, t.ranked[min(at, len(t.ranked)-1)].Model)
	}
	return leaders
}

// probes returns a step from the best along each axis that nothing has moved along
// yet. A model too dear for many fits learns most from those.
func (t *tuner) probes() (steps []param.Setting) {
	best := t.leaders()[0]
	for _, a := range t.axes {
		text := best.Values[a.name]
		if !slices.ContainsFunc(t.taken, func(s param.Setting) bool { return s.Values[a.name] != text }) {
			steps = append(steps, t.with(best, a, a.step(text)))
		}
	}
	return steps
}

// mostPromising draws settings that differ from those around on axes, and returns the best few.
func (t *tuner) mostPromising(around []param.Setting, axes []axis) (settings []param.Setting) {
	const kept, hopeless = 6, 0.002
	type draw struct {
		setting param.Setting
		promise float64
	}
	var all []draw
	distances := []float64{0.05, 0.1, 0.2, 0.1, t.reach}
	for n := range draws {
		setting := t.near(around[n%len(around)], axes, distances[n%len(distances)], &t.random)
		promise := t.outlook.promise(t.point(setting))
		if _, shares := t.bill.passes[resolve(setting).PassKey()]; shares {
			promise *= 1.5
		}
		if promise > hopeless && !t.keys[setting.String()] {
			all = append(all, draw{setting, promise})
		}
	}
	slices.SortStableFunc(all, func(a, b draw) int { return cmp.Compare(b.promise, a.promise) })
	for _, d := range all[:min(kept, len(all))] {
		settings = append(settings, d.setting)
	}
	return settings
}

// takeFirst takes the first of settings that is new, possible and within that work, if one is.
func (t *tuner) takeFirst(settings []param.Setting, most time.Duration) []shard.Trial {
	for _, setting := range settings {
		if spec := resolve(setting); !t.keys[setting.String()] && t.search.objection(spec) == nil && t.bill.quote(spec) <= most {
			return []shard.Trial{t.take(setting)}
		}
	}
	return nil
}

func (t *tuner) take(setting param.Setting) shard.Trial {
	trial := shard.Trial{Model: setting, Space: t.number, Work: t.bill.add(resolve(setting))}
	t.taken, t.keys[setting.String()] = append(t.taken, setting), true
	t.spent, t.trials = t.spent+trial.Work, t.trials-1
	t.outlook.plan(t.point(setting))
	return trial
}
