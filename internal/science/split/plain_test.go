package split_test

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
)

// row is one line of a data set. This file does to rows, in the plainest way,
// what the package does to arrays.
type row struct {
	user, item string
	rating     float32
	time       int64
	part       split.Part
	event      string
	weight     float32
}

func (r row) tie() uint64 {
	z := xxhash.Sum64String(r.user) ^ xxhash.Sum64String(r.item)
	z += 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// logsOf puts rows into the logs of their parts, in blocks of three.
func logsOf(rows []row, timed bool) map[split.Part]*interaction.Log {
	logs := map[split.Part]*interaction.Log{split.Train: {Rated: true, Timed: timed}}
	number := func(ids *array.Strings, id string) uint32 {
		for n := range uint32(ids.Len()) {
			if ids.String(n) == id {
				return n
			}
		}
		ids.Append([]byte(id))
		return uint32(ids.Len() - 1)
	}
	for _, r := range rows {
		if logs[r.part] == nil {
			logs[r.part] = &interaction.Log{Rated: true, Timed: timed}
		}
		log := logs[r.part]
		if log.Rows()%3 == 0 {
			log.Blocks = append(log.Blocks, interaction.Block{})
		}
		b := &log.Blocks[len(log.Blocks)-1]
		b.User, b.Item = append(b.User, number(&log.Users, r.user)), append(b.Item, number(&log.Items, r.item))
		if r.event != "" {
			b.Event, b.Weight, log.Weighted = append(b.Event, number(&log.Events, r.event)), append(b.Weight, r.weight), true
		}
		if b.Rating = append(b.Rating, r.rating); timed {
			b.Time = append(b.Time, r.time)
		}
	}
	return logs
}

func idOrder(rows []row, id func(row) string) func(a, b string) int {
	if slices.ContainsFunc(rows, func(r row) bool { return strings.Trim(id(r), "0123456789") != "" }) {
		return strings.Compare
	}
	return func(a, b string) int {
		x, _ := new(big.Int).SetString(a, 10)
		y, _ := new(big.Int).SetString(b, 10)
		return cmp.Or(x.Cmp(y), strings.Compare(a, b))
	}
}

// plainSplit returns each user's rows in order, and in their parts. Shares are in percent.
func plainSplit(rows []row, p split.Protocol, test, validation int) map[string][]row {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return p.Filter.MinRating != nil && float64(r.rating) < *p.Filter.MinRating
	})
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.time, b.time), cmp.Compare(b.rating, a.rating))
	})
	seen := map[[2]string]bool{}
	rows = slices.DeleteFunc(rows, func(r row) bool {
		defer func() { seen[[2]string{r.user, r.item}] = true }()
		return seen[[2]string{r.user, r.item}]
	})
	for before := -1; before != len(rows); {
		before = len(rows)
		degree, popularity := map[string]int{}, map[string]int{}
		for _, r := range rows {
			degree[r.user]++
			popularity[r.item]++
		}
		rows = slices.DeleteFunc(rows, func(r row) bool {
			return degree[r.user] < p.Filter.MinUser || popularity[r.item] < p.Filter.MinItem
		})
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.tie(), b.tie())) })
	users := map[string][]row{}
	for _, r := range rows {
		users[r.user] = append(users[r.user], r)
	}
	for user := range maps.Clone(users) {
		own := users[user]
		if len(own) < p.Window.Skip+max(1, p.Window.Take) {
			delete(users, user)
			continue
		}
		if own = own[p.Window.Skip:]; p.Window.Take > 0 {
			own = own[:p.Window.Take]
		}
		users[user] = own
		plainCut(own, p.Split, test, validation)
	}
	return users
}

func plainCut(own []row, rule split.Rule, test, validation int) {
	switch rule.By {
	case split.ByDate:
		at, _ := time.Parse(time.RFC3339, rule.At)
		for n := range own {
			if own[n].time >= at.UnixMicro() {
				own[n].part = split.Test
			}
		}
	case split.ByTime:
		holdLatest(own, split.Test, test)
	}
	holdLatest(own, split.Validation, validation)
}

func holdLatest(own []row, part split.Part, percent int) {
	var train []*row
	for n := range own {
		if own[n].part == split.Train {
			train = append(train, &own[n])
		}
	}
	if n := len(train); n > 0 {
		for _, r := range train[n-min((n*percent+50)/100, n-1):] {
			r.part = part
		}
	}
}
