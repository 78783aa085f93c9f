package shard

import (
	"errors"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
)

// manifestText has one fit, and two passes of two shards, the second of which needs the fit.
const manifestText = `{"format": 1, "results": 1, "id": "ID", "sweep": {"name": "nightly"},
"datasets": [{"name": "films"}], "cells": [{"id": "c0"}, {"id": "c1"}],
"stages": [{"id": "s", "dataset": 0, "evaluated": 10}], "fits": [{"id": "f0", "stage": 0, "cell": 1}],
"passes": [{"stage": 0, "cells": [0], "cuts": [0, 4, 10]}, {"stage": 0, "cells": [1], "fits": [0], "cuts": [0, 5, 10]}]}`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) store.Store {
	runs, err := store.Open(t.Context(), t.TempDir())
	check(t, err)
	return runs
}

// newRun stores a run of manifestText that was planned on a day of January.
func newRun(t *testing.T, runs store.Store, name string, day int) *Run {
	m, err := parseManifest([]byte(manifestText))
	check(t, err)
	m.Created = time.Date(2026, time.January, day, 0, 0, 0, 0, time.UTC)
	run := &Run{Store: runs, Name: name, Manifest: m}
	check(t, run.Create(t.Context()))
	return run
}

func touch(t *testing.T, run *Run, keys ...string) {
	for _, key := range keys {
		check(t, run.Store.PutUnsynced(t.Context(), key, []byte("x")))
	}
}

func complete(t *testing.T, run *Run) {
	for _, task := range run.Tasks() {
		touch(t, run, task.Key)
	}
	touch(t, run, run.Key("report", "metrics.csv"))
	check(t, run.MarkComplete(t.Context()))
}

func TestLatestAndPrevious(t *testing.T) {
	runs := newStore(t)
	complete(t, newRun(t, runs, "b", 3))
	if _, err := Open(t.Context(), runs, "nightly@previous"); !errors.Is(err, ErrNoRun) {
		t.Errorf("with one run, @previous gives %v", err)
	}
	complete(t, newRun(t, runs, "a", 2))
	complete(t, newRun(t, runs, "z, old but mended last", 1))
	newRun(t, runs, "unfinished", 4)
	other := newRun(t, runs, "other", 5)
	other.Sweep.Name = "weekly"
	complete(t, other)

	for ref, want := range map[string]string{"nightly@latest": "b", "nightly@previous": "a", "weekly@latest": "other", "a/": "a"} {
		if run, err := Open(t.Context(), runs, ref); err != nil || run.Name != want {
			t.Errorf("%s gives %v, %v; want %s", ref, run, err, want)
		}
	}
	for _, ref := range []string{"", ".", "../a", "/a", "c", "nightly@oldest", "daily@latest"} {
		if _, err := Open(t.Context(), runs, ref); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%q gives %v", ref, err)
		}
	}
}

func TestWrongManifestsAreRefused(t *testing.T) {
	for _, c := range []struct{ was, is, says string }{
		{`"format": 1`, `"format": 99`, "format 99"},
		{`"format": 1, "results": 1`, `"format": 99, "results": "new"`, "format 99"},
		{`]}]}`, `]}]`, "damaged"},
		{`"id": "ID"`, `"id": ""`, "no id"},
		{`"dataset": 0`, `"dataset": 1`, "stage 0"},
		{`"f0"`, `"../f0"`, "fit 0"},
		{`"cell": 1`, `"cell": -1`, "fit 0"},
		{`[0, 4, 10]`, `[0, 4, 9]`, "pass 0"},
		{`[0, 5, 10]`, `[0, 11, 10]`, "pass 1"},
		{`"fits": [0]`, `"fits": [1]`, "pass 1"},
	} {
		_, err := parseManifest([]byte(strings.Replace(manifestText, c.was, c.is, 1)))
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("with %s, the error is %v; want %q in it", c.is, err, c.says)
		}
	}
}

// A manifest that is accepted can be walked, and keeps its tasks in its folder.
func FuzzManifest(f *testing.F) {
	f.Add([]byte(manifestText))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest(data)
		if err != nil {
			return
		}
		run := &Run{Name: "run", Manifest: m}
		status, tasks := &Status{listing: Listing{run: run}}, run.Tasks()
		for _, task := range tasks {
			if folder := path.Dir(task.Key); folder != "run/shards" && folder != "run/models" {
				t.Fatalf("%s is stored at %s", task.ID, task.Key)
			}
			if failure := status.describe(task, tasks); failure.Users < 0 {
				t.Fatalf("%s has %d users", task.ID, failure.Users)
			}
		}
	})
}
