package coordinator

import (
	"maps"
	"slices"

	"github.com/meander/meander/shard"
)

// schedule decides which tasks to queue next. It does no I/O.
type schedule struct {
	// open holds the tasks that are neither done nor failed.
	open map[string]*entry
	// ready is a stack of the tasks whose fits are done. It may hold settled ones.
	ready []string
	// queued are the open tasks that have been handed to the queue.
	queued map[string]bool

	done, failed int
}

type entry struct {
	shard.Task
	awaited    int      // how many of its fits are open
	dependents []string // the tasks that await this fit
}

// newSchedule takes the tasks to do, each after those that it needs.
func newSchedule(tasks []shard.Task) *schedule {
	s := &schedule{open: make(map[string]*entry, len(tasks)), queued: map[string]bool{}}
	for _, task := range tasks {
		e := &entry{Task: task}
		for _, id := range task.Needs {
			if fit := s.open[id]; fit != nil {
				fit.dependents = append(fit.dependents, task.ID)
				e.awaited++
			}
		}
		s.open[task.ID] = e
		if e.awaited == 0 {
			s.ready = append(s.ready, task.ID)
		}
	}
	slices.Reverse(s.ready)
	return s
}

// next returns the tasks that bring the number queued up to window.
func (s *schedule) next(window int) []string {
	var ids []string
	for len(s.queued) < window && len(s.ready) > 0 {
		id := s.ready[len(s.ready)-1]
		s.ready = s.ready[:len(s.ready)-1]
		if s.open[id] != nil {
			s.queued[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// outstanding returns the tasks that should be on the queue.
func (s *schedule) outstanding() []string { return slices.Sorted(maps.Keys(s.queued)) }

// settle closes a task, and reports whether it was open. What needs a fit fails with
// it, or else goes next, while the fit is still in the workers' caches.
func (s *schedule) settle(id string, done bool) bool {
	e := s.open[id]
	if e == nil {
		return false
	}
	delete(s.open, id)
	delete(s.queued, id)
	if done {
		s.done++
	} else {
		s.failed++
	}
	for _, dependent := range slices.Backward(e.dependents) {
		if waiting := s.open[dependent]; waiting == nil {
			continue
		} else if !done {
			s.settle(dependent, false)
		} else if waiting.awaited--; waiting.awaited == 0 {
			s.ready = append(s.ready, dependent)
		}
	}
	return true
}

// ruleOut closes a fit that cannot be computed, and all that needs it, as done. It reports whether the fit was open.
func (s *schedule) ruleOut(id string) bool {
	e := s.open[id]
	if e == nil {
		return false
	}
	for _, dependent := range e.dependents {
		s.ruleOut(dependent)
	}
	return s.settle(id, true)
}
