package coordinator

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

func drawTasks(t *rapid.T) []shard.Task {
	var tasks []shard.Task
	fits := []string{"done before"}
	for n := range rapid.IntRange(0, 4).Draw(t, "fits") {
		tasks = append(tasks, shard.Task{ID: fmt.Sprint("f", n), Fit: n})
		fits = append(fits, tasks[n].ID)
	}
	for n := range rapid.IntRange(1, 20).Draw(t, "shards") {
		needs := rapid.SliceOfNDistinct(rapid.SampledFrom(fits), 0, 2, rapid.ID).Draw(t, "needs")
		tasks = append(tasks, shard.Task{ID: fmt.Sprint("s", n), Fit: -1, Needs: needs})
	}
	return tasks
}

// Whatever the order and the outcomes, a task is queued once, after its fits and
// within the window, or else fails with a fit.
func TestSchedule(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		tasks := drawTasks(t)
		s, window := newSchedule(tasks), rapid.IntRange(1, 5).Draw(t, "window")
		done, queued := map[string]bool{"done before": true}, map[string]int{}
		fitsDone := func(task shard.Task) bool {
			return !slices.ContainsFunc(task.Needs, func(fit string) bool { return !done[fit] })
		}
		for len(s.open) > 0 {
			for _, id := range s.next(window) {
				if queued[id]++; !fitsDone(s.open[id].Task) {
					t.Fatalf("%s is queued before its fits", id)
				}
			}
			waiting := s.outstanding()
			if len(waiting) == 0 || len(waiting) > window {
				t.Fatalf("%v are queued, with %d open and a window of %d", waiting, len(s.open), window)
			}
			id := rapid.SampledFrom(waiting).Draw(t, "ends")
			done[id] = rapid.IntRange(0, 4).Draw(t, "luck") > 0
			if !s.settle(id, done[id]) || s.settle(id, true) {
				t.Fatalf("%s was not settled just once", id)
			}
		}
		for _, task := range tasks {
			if queued[task.ID] > 1 || (queued[task.ID] == 1) != fitsDone(task) {
				t.Fatalf("%s was queued %d times", task.ID, queued[task.ID])
			}
		}
		if s.done+s.failed != len(tasks) {
			t.Fatalf("%d are done and %d failed, of %d", s.done, s.failed, len(tasks))
		}
	})
}
