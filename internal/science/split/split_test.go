package split_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/numeric/sparse"
	"github.com/meander/meander/internal/science/catalog"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/test/testenv"
)

func drawRows(t *rapid.T, given bool) []row {
	numbers := []string{"7", "007", "10", "9", "0", "18446744073709551616", "99999999999999999999", "100000000000000000000", "42"}
	texts := []string{"10", "9", "-a", "é", "a long id, the first", "a long id, the second", "B", "b"}
	users := rapid.SampledFrom(rapid.SampledFrom([][]string{numbers, texts}).Draw(t, "users"))
	items := rapid.SampledFrom(rapid.SampledFrom([][]string{numbers, texts}).Draw(t, "items"))
	// The extremes do not fit in a packed key.
	times := rapid.SampledFrom([]int64{-1e6, 0, 1e6, 2e6, 3e6, 3e6 + 1, 4e6, math.MinInt64, math.MaxInt64 - 1})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) row {
		r := row{user: users.Draw(t, "user"), item: items.Draw(t, "item"), rating: float32(rapid.IntRange(1, 5).Draw(t, "rating")), time: times.Draw(t, "time")}
		if given && rapid.IntRange(0, 2).Draw(t, "part") == 2 {
			r.part = split.Test
		}
		return r
	}), 30, 120).Draw(t, "rows")
}

// edges is a built graph by ids.
type edges struct {
	Users, Evaluated, Candidates []string
	Recent, Train, Held          map[string][]string
	Rating                       map[[2]string]float32
}

func edgesOf(f *split.Fold, b *split.Built) (e edges) {
	g, h := b.Graph, b.Holdout
	user := func(n uint32) string { return f.History.UserIDs.String(h.UserRef[n]) }
	items := func(row []uint32) (ids []string) {
		for _, n := range row {
			ids = append(ids, f.History.ItemIDs.String(h.ItemRef[n]))
		}
		return ids
	}
	e.Recent, e.Train, e.Held, e.Rating = map[string][]string{}, map[string][]string{}, map[string][]string{}, map[[2]string]float32{}
	for n := range uint32(g.Users.Len()) {
		e.Users = append(e.Users, user(n))
		e.Recent[user(n)] = items(sparse.CSR{Start: g.Users.Start, Edge: g.Recent}.Row(n))
		e.Train[user(n)], e.Held[user(n)] = items(g.Users.Row(n)), slices.Sorted(slices.Values(items(h.Edges.Row(n))))
	}
	for item := range uint32(h.Limit) {
		if !slices.Contains(h.Barred, item) {
			e.Candidates = append(e.Candidates, items([]uint32{item})...)
		}
	}
	slices.Sort(e.Candidates)
	for item := range uint32(g.Items.Len()) {
		for at, n := range g.Items.Row(item) {
			e.Rating[[2]string{user(n), items([]uint32{item})[0]}] = g.Rating[int(g.Items.Start[item])+at]
		}
	}
	for _, n := range h.Users {
		e.Evaluated = append(e.Evaluated, user(n))
	}
	return e
}

func plainEdges(rows []row, users map[string][]row, held split.Part, candidates string) (e edges) {
	e.Recent, e.Train, e.Held, e.Rating = map[string][]string{}, map[string][]string{}, map[string][]string{}, map[[2]string]float32{}
	all, trained, heldOut := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for user, own := range users {
		trains := slices.ContainsFunc(own, func(r row) bool { return r.part < held })
		for _, r := range own {
			switch all[r.item] = true; {
			case r.part < held:
				e.Recent[user], e.Rating[[2]string{user, r.item}], trained[r.item] = append(e.Recent[user], r.item), r.rating, true
			case r.part == held && trains:
				e.Held[user], heldOut[r.item] = append(e.Held[user], r.item), true
			}
		}
		if trains {
			e.Train[user] = slices.SortedFunc(slices.Values(e.Recent[user]), idOrder(rows, func(r row) string { return r.item }))
			e.Held[user] = slices.Sorted(slices.Values(e.Held[user]))
		}
	}
	e.Users = slices.SortedFunc(maps.Keys(e.Train), idOrder(rows, func(r row) string { return r.user }))
	e.Candidates = slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(item string) bool {
		return candidates != split.AllItems && !trained[item] || candidates == split.OverlapItems && !heldOut[item]
	})
	for _, user := range e.Users {
		relevant := func(item string) bool { return slices.Contains(e.Held[user], item) }
		other := func(item string) bool { return !relevant(item) && !slices.Contains(e.Train[user], item) }
		if slices.ContainsFunc(e.Candidates, relevant) && slices.ContainsFunc(e.Candidates, other) {
			e.Evaluated = append(e.Evaluated, user)
		}
	}
	return e
}

func TestGraphsMatchAPlainReading(t *testing.T) {
	ctx := t.Context()
	testenv.Property(t, func(t *rapid.T) {
		small := func(name string) int { return rapid.IntRange(0, 4).Draw(t, name) }
		test, validation := rapid.IntRange(1, 99).Draw(t, "test"), 15*small("validation")
		p := split.Protocol{
			Filter: split.Filter{MinUser: small("min_user"), MinItem: small("min_item"), MinRating: new(float64(small("min_rating")))},
			Window: split.Window{Skip: small("skip") / 2, Take: small("take")},
			Split:  split.Rule{By: rapid.SampledFrom([]string{split.ByTime, split.ByDate, split.ByGiven}).Draw(t, "by")},
		}
		p.Split.Test, p.Split.Validation = fmt.Sprint(float64(test)/100), fmt.Sprint(float64(validation)/100)
		if p.Split.By == split.ByDate {
			p.Split.At = "1970-01-01T00:00:03Z"
		}
		rows, threads := drawRows(t, p.Split.By == split.ByGiven), 1+small("threads")
		users := plainSplit(rows, p, test, validation)

		data, err := split.Prepare(ctx, split.Source{Logs: logsOf(rows, true)}, p, threads)
		if errors.Is(err, fault.ErrInput) && (len(users) == 0 || strings.Contains(err.Error(), "two different times")) || err == nil && !data.Ordered {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if last := data.Steps[len(data.Steps)-1]; last.Users != len(users) {
			t.Fatalf("the last step is %v, but %d users are left", last, len(users))
		}
		fold, err := data.Fold(ctx, 1, 0, threads)
		if err != nil {
			t.Fatal(err)
		}
		r := split.Request{Recent: true, Ratings: true, Held: split.Test - split.Part(small("held")%2)}
		r.Candidates = rapid.SampledFrom([]string{split.TrainItems, split.OverlapItems, split.AllItems}).Draw(t, "candidates")
		built, err := fold.Build(ctx, r, threads)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(plainEdges(rows, users, r.Held, r.Candidates), edgesOf(fold, built), cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestSizesRoundHalfUpInDecimal(t *testing.T) {
	for _, c := range []struct {
		size    string
		n, want int
	}{
		{"0.3", 50, 15}, {"0.3", 5, 2}, {"0.3", 1, 0}, {"0.1", 4, 0}, {"0.99", 10, 9},
		{"0.29", 50, 15}, // 14.499999999999998 in float64
		{"1", 5, 1}, {"10", 5, 4},
	} {
		size, err := split.ParseSize(c.size)
		if got := size.Of(c.n); err != nil || got != c.want {
			t.Errorf("%s of %d is %d (%v), want %d", c.size, c.n, got, err, c.want)
		}
	}
}

// grid returns rows in which each of some users has each of some items.
func grid(users, items int) (rows []row) {
	for n := range users * items {
		rows = append(rows, row{user: strconv.Itoa(n / items), item: strconv.Itoa(n % items), rating: 3})
	}
	return rows
}

func randomParts(t *testing.T, rows []row, rule split.Rule, seed, number, threads int) []split.Part {
	t.Helper()
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, false)}, split.Protocol{Split: rule}, threads)
	if err != nil {
		t.Fatal(err)
	}
	fold, err := data.Fold(t.Context(), seed, number, threads)
	if err != nil {
		t.Fatal(err)
	}
	return fold.Parts
}

func TestRandomSplits(t *testing.T) {
	const users, items = 600, 10
	rows, rule := grid(users, items), split.Rule{Test: "0.3", Validation: "2"}
	parts := randomParts(t, rows, rule, 1, 0, 1)
	var held [split.Outside][items]int
	for own := range slices.Chunk(parts, items) {
		var sizes [split.Outside]int
		for item, part := range own {
			sizes[part]++
			held[part][item]++
		}
		if sizes != [...]int{5, 2, 3} {
			t.Fatalf("a user's parts have the sizes %v", sizes)
		}
	}
	for part, share := range map[split.Part]float64{split.Validation: 0.2, split.Test: 0.3} {
		for item, n := range held[part] {
			if z := (float64(n) - users*share) / math.Sqrt(users*share*(1-share)); math.Abs(z) > 4 {
				t.Errorf("item %d is in part %d for %d of %d users", item, part, n, users)
			}
		}
	}
	if slices.Equal(parts, randomParts(t, rows, rule, 2, 0, 1)) || slices.Equal(parts, randomParts(t, rows, rule, 1, 1, 1)) {
		t.Error("another seed or fold gives the same split")
	}
	if rest := randomParts(t, rows[items:], rule, 1, 0, 1); !slices.Equal(parts[items:], rest) {
		t.Error("one user's absence changes the others' splits")
	}
	for at, part := range randomParts(t, rows, split.Rule{Test: "0.3"}, 1, 0, 1) {
		if (part == split.Test) != (parts[at] == split.Test) {
			t.Fatal("validation changes the test set")
		}
	}
	if slices.Reverse(rows); !slices.Equal(parts, randomParts(t, rows, rule, 1, 0, 3)) {
		t.Error("row order or threads change the split")
	}
}

func genres() *catalog.Catalog {
	return &catalog.Catalog{
		IDs: array.NewStrings([]string{"unrated", "2", "0"}),
		Genres: catalog.Features{
			Tags: array.NewStrings([]string{"Bars", "Restaurants"}),
			Rows: sparse.NewCSR([][]uint32{{1}, {0, 1}, {0}}), Value: []float32{1, 1, 1, 1},
		},
	}
}

func TestEachStepIsCounted(t *testing.T) {
	rows := append(grid(3, 4), row{user: "0", item: "0", rating: 4}, row{user: "9", item: "2", rating: 5}, row{user: "8", item: "2", rating: 1})
	p := split.Protocol{Filter: split.Filter{Category: "BARS", MinRating: new(2.5), MinUser: 2}, Window: split.Window{Skip: 1}}
	data, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(rows, true), Catalog: genres()}, p, 2)
	if err != nil {
		t.Fatal(err)
	}
	want := "[{read 15 5 4 0} {category: BARS 9 5 2 0} {min_rating: 2.5 8 4 2 0} {repeats removed 7 4 2 0} {min_user: 2 6 3 2 0} {window: skip 1 3 3 2 0}]"
	if got := fmt.Sprint(data.Steps); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRefusalsNameTheStep(t *testing.T) {
	for want, p := range map[string]split.Protocol{
		`no item has "Restaurant"; did you mean "Restaurants"?`: {Filter: split.Filter{Category: "Restaurant"}},
		`after "min_rating: 4"; before that step there were 12`: {Filter: split.Filter{MinRating: new(4.0)}},
		`after "min_user: 2, min_item: 4"`:                      {Filter: split.Filter{MinUser: 2, MinItem: 4}},
		`after "window: skip 2, take 3"`:                        {Window: split.Window{Skip: 2, Take: 3}},
		"split.by: time needs timestamps":                       {Split: split.Rule{By: split.ByTime}},
	} {
		_, err := split.Prepare(t.Context(), split.Source{Logs: logsOf(grid(3, 4), false), Catalog: genres()}, p, 1)
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A path unravels one node at a time, so a filter that rescanned the data for each
// removal would need 10¹¹ steps here.
func TestALongChainOfRemovals(t *testing.T) {
	const length = 300_000
	logs := logsOf(grid(2, 2), false)
	log := logs[split.Train]
	b := &log.Blocks[0]
	for n := uint32(2); n < length; n++ {
		log.Users.Append([]byte(strconv.Itoa(int(n))))
		log.Items.Append([]byte(strconv.Itoa(int(n))))
		b.User, b.Item, b.Rating = append(b.User, n, n), append(b.Item, n-1, n), append(b.Rating, 1, 1)
	}
	data, err := split.Prepare(t.Context(), split.Source{Logs: logs}, split.Protocol{Filter: split.Filter{MinUser: 2, MinItem: 2}}, 2)
	if err != nil {
		t.Fatal(err)
	}
	if got := data.History.Rows; !slices.Equal(got.Edge, []uint32{0, 1, 0, 1}) {
		t.Errorf("%d edges are left, want those of the square", len(got.Edge))
	}
}
