package coordinator

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
	"github.com/meander/meander/test/testenv"
)

const eventModels = `
datasets:
  - {path: log.csv, columns: {event: type, weight: n}, events: {view: 1, buy: 4}, target: buy, split: %s}
models:
  - {model: [p3, trw, itemknn, rp3beta, ease, slim, gfcf], walks: 200, strength: 0.5, recency: 3}
  - {model: p3, forward: 2}
  - {model: ials, factors: 8, epochs: 2, strength: 1}
  - {model: popular, half_life: 2}
%s`

// writeEventLog gives each user an event a day on few items, so that most are
// repeats. Those from day from on depend on seed. In the last days, each user
// meets a new item on days 20 and 25, which is where a split by time cuts.
func writeEventLog(t *testing.T, folder string, from, seed int) {
	t.Helper()
	var text strings.Builder
	text.WriteString("user,item,time,type,n\n")
	for user := range uint64(40) {
		stream := rng.New("events", 0).For(user)
		var own []int
		for day := range 30 {
			if day == from {
				stream = rng.New("events", seed).For(user)
			}
			item, kind := stream.Below(25), []string{"view", "buy"}[stream.Below(2)]
			if day >= 20 {
				item = own[stream.Below(len(own))]
			}
			for day >= 20 && day%5 == 0 && slices.Contains(own, item) {
				item, kind = stream.Below(25), "buy"
			}
			own = append(own, item)
			fmt.Fprintf(&text, "u%d,i%d,%d,%s,%d\n", user, item, 1e9+day*86400, kind, 1+stream.Below(3))
		}
	}
	testenv.WriteFile(t, filepath.Join(folder, "log.csv"), text.String())
}

func TestHeldOutEventsChangeNothingThatIsLearned(t *testing.T) {
	const byDate = "{by: date, at: -4d, validation: -9d}"
	for name, sweep := range map[string]string{
		"by time": fmt.Sprintf(eventModels, "{by: time, test: 1, validation: 1}", ""),
		"allow":   fmt.Sprintf(eventModels, byDate, "  - {model: repeat, strength: 1, recency: 3}\nevaluate: {seen: allow}"),
		"target":  fmt.Sprintf(eventModels, byDate, "evaluate: {seen: target}"),
	} {
		folder := t.TempDir()
		learnWith := func(split string, from, seed int) learned {
			writeEventLog(t, folder, from, seed)
			run := started(t, folder, sweep, plan.Options{})
			all := learn(t, run, split)
			s := must(stage.Open(t.Context(), run, slices.IndexFunc(run.Stages, func(s shard.Stage) bool { return s.Split == split })))
			defer s.Close()
			all["seen"] = fmt.Sprint(s.Holdout.Seen)
			return all
		}
		for split, firstHeld := range map[string]int{shard.Test: 25, shard.Validation: 20} {
			before := learnWith(split, firstHeld, 1)
			if diff := cmp.Diff(before, learnWith(split, firstHeld, 2)); diff != "" || len(before) < 20 {
				t.Errorf("%s, %s: of %d things learned, these changed: %s", name, split, len(before), diff)
			}
		}
		// One repeat before the cut is enough to show.
		one, other := learnWith(shard.Test, 24, 1), learnWith(shard.Test, 24, 2)
		for what, digest := range one {
			if scores := strings.Contains(what, " ease ") || strings.Contains(what, " popular "); scores && other[what] == digest && !strings.Contains(what, "tendency") && !strings.Contains(what, "=") {
				t.Errorf("%s: %s does not depend on the last training event", name, what)
			}
		}
	}
}
