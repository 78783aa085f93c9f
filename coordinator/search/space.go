package search

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/param"
)

// space is the settings of one model that a search may try.
type space struct {
	number int // among the sweep's
	def    *model.Definition
	axes   []axis
	// home has a value for every parameter: its default, unless that is outside its range.
	home  param.Values
	start param.Setting
}

// chooseSpaces sets the spaces that suit the data and the limits, and the budget.
func (s *Search) chooseSpaces() {
	given := s.sweep.Search.Spaces
	named := given != nil
	for _, def := range registry.Models {
		searchable := slices.ContainsFunc(def.Params, func(p param.Spec) bool { return p.Search != nil })
		if !named && searchable && !def.Duplicate {
			given = append(given, param.Space{Name: def.Name})
		}
	}
	allowance, starts := s.allowance(len(given)), s.trial.bill(s.count(s.tuning))
	s.budget = allowance
	for number, entry := range given {
		sp := s.newSpace(number, entry)
		err := s.findStart(sp)
		if err == nil && !named && starts.quote(resolve(sp.start)) > allowance {
			err = errors.New("it is too slow for data of this size; name it in models, or raise search.effort")
		}
		if err != nil {
			s.LeftOut = append(s.LeftOut, fmt.Sprintf("%s is left out: %v", entry.Name, err))
			continue
		}
		s.spaces = append(s.spaces, sp)
		s.budget += share(starts.add(resolve(sp.start)), firstTrials*s.sweep.Search.Effort)
	}
}

func (s *Search) newSpace(number int, entry param.Space) *space {
	sp := &space{number: number, def: registry.Lookup(entry.Name), home: param.Values{}}
	for _, p := range sp.def.Params {
		sp.home[p.Name] = p.Default
		if p.Kind == param.Seed {
			sp.home[p.Name] = strconv.Itoa(s.sweep.Seed)
		}
		r, given := entry.Ranges[p.Name]
		if !given && p.Search == nil {
			continue
		} else if !given {
			r = *p.Search
		}
		a := axis{p.Name, p.Kind == param.Int, r}
		if !a.has(sp.home[p.Name]) {
			sp.home[p.Name] = a.at(0.5)
		}
		if len(a.Choices) != 1 {
			sp.axes = append(sp.axes, a)
		}
	}
	// An axis is of no use where the data has nothing for it, such as times for recency.
	home := sp.setting(sp.home)
	sp.axes = slices.DeleteFunc(sp.axes, func(a axis) bool {
		return s.lacks(resolve(sp.with(home, a, a.at(1)))) != nil && s.lacks(resolve(home)) == nil
	})
	return sp
}

// findStart sets the first trial: home or, if that will not do, the first of some random settings that will.
func (s *Search) findStart(sp *space) error {
	const draws = 50
	home := sp.setting(sp.home)
	random := rng.New("search start", s.sweep.Seed).For(uint64(sp.number))
	sp.start = home
	for range draws {
		if s.objection(resolve(sp.start)) == nil {
			return nil
		}
		sp.start = sp.near(home, sp.axes, anywhere, &random)
	}
	return s.objection(resolve(home))
}

// objection says why a setting cannot be tried, if it cannot.
func (s *Search) objection(spec model.Spec) error {
	if spec.Check != nil {
		if err := spec.Check(spec); err != nil {
			return err
		}
	}
	if err := s.lacks(spec); err != nil {
		return err
	}
	fits, limit := spec.AllFits(), s.sweep.Search.Memory
	if need := max(s.trial.memory(fits), s.final.memory(fits)); need > limit {
		return fmt.Errorf("its fit needs %s of memory, and search.memory is %s", humanize.IBytes(uint64(need)), humanize.IBytes(uint64(limit)))
	}
	return nil
}

func (s *Search) lacks(spec model.Spec) error {
	switch needs, has := spec.AllNeeds(), s.data.Has; {
	case needs.Repeats && !has.Repeats:
		return errors.New("it lists a user's own items, which evaluate.seen excludes")
	case needs.Times && !has.Times, needs.Days && !has.Days:
		return errors.New("it needs times, which the data lacks")
	case needs.Strengths && !has.Strengths:
		return errors.New("it needs repeated or weighted events, which the data lacks")
	}
	return nil
}

// setting returns the model with these values, and home's for the rest, but for those without effect.
func (sp *space) setting(given param.Values) param.Setting {
	values := param.Values{}
	for _, p := range sp.def.Params {
		text, ok := given[p.Name]
		if !ok {
			text = sp.home[p.Name]
		}
		if text != "" && (p.Applies == nil || p.Applies(values)) {
			values[p.Name] = text
		}
	}
	return param.Setting{Name: sp.def.Name, Values: values}
}

func (sp *space) with(setting param.Setting, a axis, text string) param.Setting {
	return sp.setting(setting.With(a.name, text).Values)
}

// near moves a setting along some of axes, by about that distance.
func (sp *space) near(setting param.Setting, axes []axis, distance float64, random *rng.Stream) param.Setting {
	for _, a := range axes {
		if distance >= anywhere || random.Below(len(axes)) < 2 {
			setting = setting.With(a.name, a.near(setting.Values[a.name], distance, random))
		}
	}
	return sp.setting(setting.Values)
}

// cheapAxes returns those along which a setting keeps its fits.
func (sp *space) cheapAxes(setting param.Setting) []axis {
	fits := resolve(setting).AllFits()
	return slices.DeleteFunc(slices.Clone(sp.axes), func(a axis) bool {
		moved := resolve(sp.with(setting, a, a.step(setting.Values[a.name]))).AllFits()
		return !slices.EqualFunc(fits, moved, func(a, b model.Fit) bool { return a.Key == b.Key })
	})
}

// point has a setting's coordinates on each axis.
type point [][2]float64

func (sp *space) point(setting param.Setting) point {
	p := make(point, len(sp.axes))
	for n, a := range sp.axes {
		p[n] = a.coordinates(setting.Values[a.name])
	}
	return p
}

// apart returns the squared distance between two points on one axis.
func (p point) apart(q point, axis int) float64 {
	x, y := p[axis][0]-q[axis][0], p[axis][1]-q[axis][1]
	return float64(x*x) + float64(y*y)
}

// distance returns the squared distance between two points.
func (p point) distance(q point) (sum float64) {
	for axis := range p {
		sum += p.apart(q, axis)
	}
	return sum
}
