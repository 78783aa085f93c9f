package faults

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/meander/meander/shard"
	"github.com/meander/meander/test/testenv"
)

var (
	soakFaults = flag.Int("faults", 10, "how many faults the soak mixes")
	soakSeed   = flag.Uint64("seed", 1, "the seed that picks the soak's faults")
)

const faultsPerRun = 5

// TestSoak strikes each of a series of runs with several faults. The seed fixes
// which faults strike what; where in its work they catch a process is chance.
func TestSoak(t *testing.T) {
	for half, name := range []string{"folder and one NATS server", "S3 and three NATS servers"} {
		t.Run(name, func(t *testing.T) {
			s := &soak{
				site:    newSiteWith(t, 1+2*half, half == 1),
				random:  rand.New(rand.NewPCG(*soakSeed, uint64(half))),
				workers: make([]*testenv.Process, 3),
			}
			counts, second := map[string]int{}, 0
			runs := (*soakFaults + 2*faultsPerRun - 1) / (2 * faultsPerRun)
			for n := range runs {
				if s.round(fmt.Sprint("run", n), counts) {
					second++
				}
			}
			t.Logf("%d faults in %d runs, of which %d needed one more run: %v", runs*faultsPerRun, runs, second, counts)
		})
	}
}

type soak struct {
	*site
	random  *rand.Rand
	workers []*testenv.Process

	// These are the present round's.
	target       *shard.Run
	coordinators []*testenv.Process
	cures        []func()
}

// round sees one run through its faults, and reports whether it had to be run again.
func (s *soak) round(name string, counts map[string]int) (again bool) {
	// One shard is held back, so that every fault finds the run unfinished.
	s.cures = []func(){s.rule(name, "p002-s0003", holds)}
	s.coordinators = []*testenv.Process{s.run(name)}
	s.hear(s.coordinators[0], "progress")
	s.target = s.open(name)
	faults := s.faults()
	kinds := slices.Sorted(maps.Keys(faults))
	for range faultsPerRun {
		s.revive()
		time.Sleep(time.Duration(s.random.IntN(400)) * time.Millisecond)
		kind := pick(s, kinds)
		s.Log(name, kind)
		faults[kind]()
		counts[kind]++
		s.looksIncomplete(name)
	}
	for _, cure := range s.cures {
		cure()
	}
	var winner *testenv.Process
	for _, coordinator := range s.coordinators {
		if s.await(coordinator) == 0 {
			winner = coordinator
		}
	}
	if metrics := s.get(name + "/report/metrics.csv"); metrics != nil && !bytes.Equal(metrics, s.reference()) {
		s.Fatalf("%s has a report with other figures", name)
	}
	if again = winner == nil || s.get(name+"/_SUCCESS") == nil; again {
		winner = s.run(name)
		s.await(winner)
	}
	s.completes(winner, name)
	s.nats.awaitEmpty()
	return again
}

// revive starts the workers that are not running, as a Deployment would.
func (s *soak) revive() {
	for n, worker := range s.workers {
		if worker == nil || worker.Ended() {
			s.workers[n] = s.rigged("-dawdle", "300ms")
		}
	}
}

func (s *soak) await(coordinator *testenv.Process) (status int) {
	testenv.Eventually(s, "a coordinator ends", func() bool { s.revive(); return coordinator.Ended() })
	if status = coordinator.ExitCode(s); status > 1 {
		s.Fatalf("%s ended with status %d", coordinator, status)
	}
	return status
}

func pick[T any](s *soak, among []T) T { return among[s.random.IntN(len(among))] }

func (s *soak) anyTask() shard.Task { return pick(s, s.target.Tasks()) }

func (s *soak) untilCured(p *testenv.Process) { s.cures = append(s.cures, p.Kill) }

func (s *soak) ruleOnAnyTask(action string) {
	s.cures = append(s.cures, s.rule(s.target.Name, s.anyTask().ID, action))
}

func (s *soak) addCoordinator() { s.coordinators = append(s.coordinators, s.run(s.target.Name)) }

func (s *soak) replaceCoordinator(signal os.Signal) {
	s.signal(s.coordinators[len(s.coordinators)-1], signal)
	s.addCoordinator()
}

func (s *soak) faults() map[string]func() {
	faults := map[string]func(){
		"worker killed":     func() { pick(s, s.workers).Kill() },
		"worker terminated": func() { s.signal(pick(s, s.workers), syscall.SIGTERM) },
		"worker frozen": func() {
			frozen := pick(s, s.workers)
			s.signal(frozen, syscall.SIGSTOP)
			time.Sleep(4 * time.Second) // past its lease
			s.signal(frozen, syscall.SIGCONT)
		},
		"wrong store":   func() { s.untilCured(s.meander("worker", "--store", s.TempDir())) },
		"wrong version": func() { s.untilCured(s.rigged("-results", "999")) },

		"coordinator killed":      func() { s.replaceCoordinator(os.Kill) },
		"coordinator interrupted": func() { s.replaceCoordinator(os.Interrupt) },
		"second coordinator":      s.addCoordinator,
		"cancelled":               func() { s.succeed("cancel", s.target.Name, "--nats", "") },

		"NATS restarted": func() { s.nats.restart(false) },
		"NATS wiped":     func() { s.nats.restart(true) },
		"garbage":        func() { s.nats.publish("meander.work.garbage.x", pick(s, garbage(s.target))) },
		"another run deleted": func() {
			doomed := s.run("doomed")
			s.hear(doomed, "Run doomed")
			doomed.Kill()
			s.delete("doomed")
		},

		"task panics":           func() { s.ruleOnAnyTask(panics) },
		"task kills its worker": func() { s.ruleOnAnyTask(kills) },
		"store full":            func() { s.ruleOnAnyTask(fills) },
		"result damaged":        func() { s.harm(s.anyStored(), pick(s, harms).do) },
		"result misplaced": func() {
			from := s.get(s.anyStored())
			s.harm(s.anyStored(), func([]byte) []byte { return from })
		},
		"snapshot damaged": func() {
			stage := s.target.Stages[0]
			s.harm(s.target.Key(pick(s, []string{stage.Graph.Key, stage.Holdout.Key})), pick(s, harms).do)
		},
	}
	if s.s3 != nil {
		faults["S3 down"] = func() { s.s3.Stop(); time.Sleep(time.Second); s.s3.Start(s) }
		faults["cache damaged"] = func() { s.harmCache() }
		faults["one NATS node killed"] = func() {
			for _, node := range s.nats.nodes {
				node.start() // two down would be an outage until the round's end
			}
			node := pick(s, s.nats.nodes)
			node.Kill()
			s.cures = append(s.cures, node.start)
		}
	}
	return faults
}

// anyStored returns the key of a task that is done, if any is.
func (s *soak) anyStored() string {
	listing, err := s.target.ListOutcomes(s.Context())
	check(s, err)
	tasks := s.target.Tasks()
	s.random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	return tasks[max(0, slices.IndexFunc(tasks, listing.Done))].Key
}
