package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const shopProtocol = "columns: {user: customer, item: sku, time: at, event: type, weight: quantity}, events: {view: 1, cart: 3, purchase: 5}, " +
	"target: [purchase], filter: {since: -90d, min_user: 5}, split: {by: date, at: -7d}"

// events times an event log's features on 50 M events and on a tenth of that.
func (b *bench) events() {
	var denied strings.Builder
	denied.WriteString("item\n")
	for n := range 1_000_000 {
		fmt.Fprintf(&denied, "s%d\n", 2*n+1)
	}
	deny := b.path("deny.csv")
	check(os.WriteFile(deny, []byte(denied.String()), 0o644))
	exports := [][]string{{}, {"--deny", deny}, {"--users", "all", "--fill", "popular"}, {"--layout", "nested"}, {"--similar"}}

	var seconds [2][]float64 // of the run, and then of each export
	for n, events := range []int{5_000_000, 50_000_000} {
		shop := b.generated(events/50, 50_000, events, "--layout", "events")
		rest := "models: [{model: rp3beta, strength: 0.5, recency: 20}]\nevaluate: {seen: allow}\noutput: {lists: false}"
		seconds[n] = []float64{b.run(b.sweep(filepath.Join(shop, "events"), shopProtocol, rest)).wall}
		for _, flags := range exports {
			// So that each export fits and scores for itself.
			for _, folder := range []string{"exports", "models"} {
				check(os.RemoveAll(filepath.Join(b.store(), runName, folder)))
			}
			lists := b.path("served.parquet")
			seconds[n] = append(seconds[n], b.meander(append([]string{"export", runName, "--out", lists}, flags...)...).wall)
			check(os.Remove(lists))
		}
		check(os.RemoveAll(shop))
	}
	for n, what := range []string{"run", "export", "export --deny", "export --users all --fill", "export --layout nested", "export --similar"} {
		b.within(what+", 50 M events", figure{seconds[1][n], "s"}, "5 M", seconds[0][n], 13)
	}
	b.within("a deny list of a million items", figure{seconds[1][2], "s"}, "none", seconds[1][1], 1.25)
}
