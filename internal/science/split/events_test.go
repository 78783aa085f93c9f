package split_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/interaction"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/test/testenv"
)

const day = 86400e6

// pairFacts is what a graph and its hold-out say about one user and item.
type pairFacts struct {
	Trained, Excluded, Relevant bool
	Age                         int
	Strength, Days              float32
}

func drawEvents(t *rapid.T, given bool) []row {
	ids := rapid.SampledFrom([]string{"1", "2", "3", "4", "5", "6"})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) row {
		r := row{
			user: ids.Draw(t, "user"), item: ids.Draw(t, "item"), time: int64(rapid.IntRange(0, 9).Draw(t, "day")) * day,
			event: rapid.SampledFrom([]string{"view", "buy", "rate"}).Draw(t, "type"), weight: float32(rapid.IntRange(1, 3).Draw(t, "weight")),
		}
		if given {
			r.part = rapid.SampledFrom([]split.Part{split.Train, split.Train, split.Test}).Draw(t, "part")
		}
		return r
	}), 40, 150).Draw(t, "rows")
}

func byTimeAndTie(a, b row) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.tie(), b.tie()))
}

// plainFacts works from events in their parts, one at a time.
func plainFacts(events []row, p split.Protocol, r split.Request) map[[2]string]pairFacts {
	facts, last, bought, newest := map[[2]string]pairFacts{}, map[[2]string]row{}, map[[2]string]bool{}, int64(0)
	trains, target := map[string]bool{}, func(e row) bool { return p.Target == nil || e.event == "buy" }
	for _, e := range events {
		if key := [2]string{e.user, e.item}; e.part < r.Held {
			facts[key] = pairFacts{Trained: true, Strength: facts[key].Strength + e.weight*float32(p.Events[e.event])}
			e.time = max(e.time, last[key].time)
			last[key], bought[key], trains[e.user], newest = e, bought[key] || target(e), true, max(newest, e.time)
		}
	}
	for key, f := range facts {
		f.Excluded = r.Seen == split.ExcludeSeen || r.Seen == split.TargetSeen && bought[key]
		f.Days = float32(newest-last[key].time) / day
		for other, e := range last {
			if other[0] == key[0] && byTimeAndTie(e, last[key]) > 0 {
				f.Age++
			}
		}
		facts[key] = f
	}
	for _, e := range events {
		key := [2]string{e.user, e.item}
		if f := facts[key]; e.part == r.Held && target(e) && trains[e.user] && !f.Excluded {
			f.Relevant = true
			facts[key] = f
		}
	}
	return facts
}

func plainUnscored(events []row, p split.Protocol, r split.Request, facts map[[2]string]pairFacts) (u split.Unscored) {
	users, items, counted := map[string]bool{}, map[string]bool{}, map[[2]string]bool{}
	for key, f := range facts {
		users[key[0]], items[key[1]] = true, items[key[1]] || f.Trained
	}
	for _, e := range events {
		key := [2]string{e.user, e.item}
		if e.part != r.Held || p.Target != nil && e.event != "buy" || counted[key] {
			continue
		}
		counted[key] = true
		switch {
		case !users[e.user]:
			u.NewUser++
		case !items[e.item]:
			u.NewItem++
		case facts[key].Excluded:
			u.Seen++
		}
	}
	return u
}

// plainParts gives each event its part, and drops those that the filters remove.
func plainParts(events []row, p split.Protocol) (kept []row) {
	events = slices.DeleteFunc(slices.Clone(events), func(e row) bool { return p.Events[e.event] == 0 })
	newest := slices.MaxFunc(events, byTimeAndTie).time
	if p.Filter.Since != "" {
		events = slices.DeleteFunc(events, func(e row) bool { return e.time < newest-8*day })
	}
	if p.Split.By == split.ByDate {
		p.Split.At = time.UnixMicro(newest - 2*day).Format(time.RFC3339)
	}
	users := plainSplit(events, p, 30, 25)
	for _, e := range events {
		pairs := users[e.user]
		at := slices.IndexFunc(pairs, func(first row) bool { return first.item == e.item })
		if at < 0 {
			continue
		}
		e.part = max(e.part, pairs[at].part)
		if p.Split.By == split.ByDate && e.time >= newest-2*day {
			e.part = split.Test
		}
		for _, first := range pairs {
			if (first.part == split.Validation || p.Split.By == split.ByTime) && byTimeAndTie(e, first) >= 0 {
				e.part = max(e.part, first.part)
			}
		}
		kept = append(kept, e)
	}
	return kept
}

func factsOf(f *split.Fold, b *split.Built) map[[2]string]pairFacts {
	g, h, facts := b.Graph, b.Holdout, map[[2]string]pairFacts{}
	for user := range uint32(g.Users.Len()) {
		key := func(item uint32) [2]string {
			return [2]string{f.History.UserIDs.String(h.UserRef[user]), f.History.ItemIDs.String(h.ItemRef[item])}
		}
		history := g.History(user)
		for at, item := range history.Items {
			facts[key(item)] = pairFacts{
				Trained: true, Excluded: slices.Contains(h.Excluded(g, user), item),
				Age: int(history.Age[at]), Strength: history.Strength[at], Days: g.Days[int(g.Users.Start[user])+at],
			}
		}
		for _, item := range h.Edges.Row(user) {
			pair := facts[key(item)]
			pair.Relevant = true
			facts[key(item)] = pair
		}
	}
	return facts
}

func TestEventsMatchAPlainReading(t *testing.T) {
	ctx := t.Context()
	testenv.Property(t, func(t *rapid.T) {
		p := split.Protocol{
			Events: map[string]float64{"view": 0.5, "buy": 4},
			Target: rapid.SampledFrom([][]string{nil, {"buy"}}).Draw(t, "target"),
			Filter: split.Filter{
				Since:   rapid.SampledFrom([]string{"", "-8d"}).Draw(t, "since"),
				MinUser: rapid.IntRange(0, 4).Draw(t, "min_user"), MinItem: rapid.IntRange(0, 4).Draw(t, "min_item"),
			},
			Split: split.Rule{By: rapid.SampledFrom([]string{split.ByTime, split.ByDate, split.ByGiven}).Draw(t, "by"), Test: "0.3", Validation: "0.25"},
		}
		r := split.Request{Held: split.Test - split.Part(rapid.IntRange(0, 1).Draw(t, "held")), Seen: split.ExcludeSeen, Recent: true, Strengths: true, Days: true}
		if p.Split.By != split.ByTime {
			r.Seen = rapid.SampledFrom([]string{split.ExcludeSeen, split.TargetSeen, split.AllowSeen}).Draw(t, "seen")
		}
		if p.Split.By == split.ByDate {
			p.Split.At = "-48h"
		}
		events := drawEvents(t, p.Split.By == split.ByGiven)
		data, err := split.Prepare(ctx, split.Source{Logs: logsOf(events, true)}, p, 3)
		if errors.Is(err, fault.ErrInput) || !data.Ordered {
			t.Skip()
		}
		stored := data.History.Arrays()
		maps.Copy(stored, data.History.IDArrays())
		data.History = interaction.HistoryFromArrays(stored)
		fold, _ := data.Fold(ctx, 1, 0, 2)
		built, err := fold.Build(ctx, r, 2)
		if err != nil {
			t.Fatal(err)
		}
		want := plainFacts(plainParts(events, p), p, r)
		if unscored := plainUnscored(plainParts(events, p), p, r, want); built.Unscored != unscored {
			t.Fatalf("%+v are unscored, want %+v", built.Unscored, unscored)
		}
		if diff := gocmp.Diff(want, factsOf(fold, built), cmpopts.EquateApprox(1e-6, 0)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func shop() []row {
	return []row{
		{user: "a", item: "1", event: "view", weight: 1}, {user: "a", item: "1", event: "buy", weight: 2, time: day},
		{user: "a", item: "2", event: "view", weight: 1, time: 2 * day}, {user: "b", item: "2", event: "view", weight: 1, time: 3 * day},
		{user: "c", item: "2", event: "rate", weight: 1, time: 9 * day},
	}
}

func TestTypesAreCountedAndRemovedUsersKept(t *testing.T) {
	p := split.Protocol{
		Events: map[string]float64{"view": 1, "buy": 5}, Target: []string{"buy"},
		Filter: split.Filter{MinUser: 2}, Split: split.Rule{By: split.ByDate, At: "-1d"},
	}
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(shop(), true)}, p, 1)
	if err != nil {
		t.Fatal(err)
	}
	removed := data.History.Removed
	got := fmt.Sprint(data.Types, data.Steps[1], data.Moments.At.Day(), string(removed.UserIDs.Bytes), removed.Rows)
	if want := "[{view 3 1 false} {buy 1 5 true} {rate 1 0 false}] {events 4 2 2 0} 3bc{[0 1 1] [1]}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEventProtocolsThatAreRefused(t *testing.T) {
	for want, p := range map[string]split.Protocol{
		`no row has the event type "bye"`:          {Target: []string{"bye"}},
		`a weight above 0, such as "View"`:         {Events: map[string]float64{"View": 1}},
		`user "c" and item "2" at 1970-01-10T`:     {Filter: split.Filter{Since: "-1w"}},
		"must be earlier than split.at, which com": {Split: split.Rule{By: split.ByDate, At: "-7d", Validation: "1970-01-09T00:00:00Z"}},
	} {
		now := time.UnixMicro(9 * day)
		if p.Filter.Since != "" {
			now = time.UnixMicro(7 * day)
		}
		_, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(shop(), true), Now: now}, p, 1)
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
