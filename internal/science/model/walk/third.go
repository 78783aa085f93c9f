package walk

import (
	"slices"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/model"
)

// thirdStep takes the block's walks from their users to items, and tallies them.
func (s *sampler) thirdStep(sink model.Sink) {
	s.bounds = array.Resize(s.bounds, len(s.parties)*(s.regions+1))
	if o := s.overlaps; o != nil {
		o.histories = o.histories[:0]
		for n := range s.parties {
			o.histories = append(o.histories, s.histories[s.parties[n].history].Items)
		}
		o.choose(len(s.at))
	}
	// If they can be, a party's walks are weighed while its sort has them in the cache.
	early := s.regions > 1 && !s.overlaps.byRegion()
	for n := range s.parties {
		s.sortByRegion(n)
		if early {
			s.weigh(n, n*s.stride, n*s.stride+s.parties[n].walks)
		}
	}
	for region := range s.regions {
		s.enter(region)
		for n := range s.parties {
			if s.regions > 1 && n%fetchedAtOnce == 0 {
				s.fetchParties(n, region)
			}
			from, to := s.within(n, region)
			if !early && from < to {
				s.weigh(n, from, to)
			}
			s.land(n, from, to)
			if region == s.regions-1 {
				s.tally(n, sink)
			}
		}
	}
}

// fetchParties fetches the walks in a region of some parties, from the first on.
func (s *sampler) fetchParties(first, region int) {
	var weights [][]float32
	if s.overlaps.byRegion() {
		weights = s.weights
	}
	for n := first; n < min(first+fetchedAtOnce, len(s.parties)); n++ {
		from, to := s.within(n, region)
		s.fetchWalks(from, to, weights)
	}
}

// within returns the places of a party's walks that are in a region.
func (s *sampler) within(party, region int) (from, to int) {
	bounds := s.bounds[party*(s.regions+1)+region:]
	return party*s.stride + int(bounds[0]), party*s.stride + int(bounds[1])
}

// sortByRegion sorts a party's walks, with all that they carry.
func (s *sampler) sortByRegion(n int) {
	p, first := &s.parties[n], n*s.stride
	at, bounds := s.at[first:][:p.walks], s.bounds[n*(s.regions+1):][:s.regions+1]
	clear(s.at[first+p.walks : first+s.stride]) // the third step reads these as users
	if s.regions == 1 {
		bounds[0], bounds[1] = 0, uint32(p.walks)
		return
	}
	for _, w := range p.needs {
		if s.weightings[w].factor != nil {
			sortLike(s, s.startWeights(n, w), &s.factors, at, bounds)
		}
	}
	if s.places != nil {
		sortLike(s, s.places[first:], &s.unsorted, at, bounds)
	}
	sortLike(s, at, &s.unsorted, at, bounds)
}

// sortLike sorts values by the regions of keys, which it may be, and sets bounds.
//
// It does not count the regions' walks first, but deals them into stretches of room that are
// several times their mean. Should one overflow, that was the count, and it deals again.
func sortLike[T uint32 | float32](s *sampler, values []T, room *[]T, keys, bounds []uint32) {
	apart := 8*len(keys)/s.regions&^31 + 16 // an odd number of cache lines
	*room, s.starts = array.Resize(*room, s.regions*apart+len(keys)), s.starts[:0]
	for region := range s.regions {
		s.starts = append(s.starts, uint32(region*apart))
	}
	deal := func() {
		s.next = append(s.next[:0], s.starts...)
		vec.Deal(*room, values, keys, s.next, s.shift)
	}
	deal()
	for region, start := range s.starts {
		bounds[region] = s.next[region] - start
	}
	most := slices.Max(bounds[:s.regions])
	sparse.Starts(bounds)
	if int(most) > apart {
		copy(s.starts, bounds)
		deal()
	}
	for region, start := range s.starts {
		copy(values[bounds[region]:], (*room)[start:s.next[region]])
	}
}

// enter prepares for the block's walks through a region.
func (s *sampler) enter(region int) {
	first, end, walks := uint32(region<<s.shift), uint32(min((region+1)<<s.shift, s.keys(s.Graph))), 0
	for n := range s.parties {
		from, to := s.within(n, region)
		walks += to - from
	}
	if s.overlaps.byRegion() {
		s.overlaps.enter(first, end)
		// So many walks meet nearly everyone.
		all := walks > 4*int(end-first)
		for n := 0; n < len(s.parties) && !all; n++ {
			from, to := s.within(n, region)
			s.overlaps.meet(s.at[from:to])
		}
		s.overlaps.count(all)
	}
	if s.byUser {
		first, end = s.Users.Start[first], s.Users.Start[end]
	}
	if s.regions > 1 && int(end-first) <= edgesPerWalk*walks {
		s.fetched += s.ends.fetch(first, end)
	}
}

// land takes the third step of some of a party's walks.
func (s *sampler) land(n, from, to int) {
	switch {
	case !s.byUser:
		s.ends.gather(s.at[from:to], s.at[from:to])
	case s.forward.on():
		s.ends.gather(s.at[from:to], s.places[from:to])
	default:
		for ; from < to; from += batch {
			at := s.at[from:min(from+batch, to)]
			s.parties[n].random.Step(s.edges[:len(at)], at, s.Users.Start)
			s.ends.gather(at, s.edges[:len(at)])
		}
	}
}
