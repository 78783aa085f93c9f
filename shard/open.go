package shard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
)

const (
	manifestFile = "run.json"
	maxName      = 200 // bytes; file systems stop at 255
)

// ErrNoRun marks a name or a reference that finds no run. It comes with fault.ErrInput.
var ErrNoRun = errors.New("there is no run")

// Open reads and checks a run's manifest. ref is the run's name, or NAME@latest
// or NAME@previous for the sweep called NAME: see [History].
func Open(ctx context.Context, runs store.Store, ref string) (*Run, error) {
	name, err := Resolve(ctx, runs, ref)
	if err != nil {
		return nil, err
	}
	run := &Run{Store: runs, Name: name}
	where := runs.Where(run.ManifestKey())
	data, err := runs.Get(ctx, run.ManifestKey())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Inputf("%w %q: %s is not there; meander status lists the runs in --store", ErrNoRun, name, where)
	} else if err != nil {
		return nil, err
	}
	if run.Manifest, err = parseManifest(data); err != nil {
		return nil, fault.Inputf("%s: %w", where, err)
	}
	return run, nil
}

// CheckName refuses what cannot be the name of a new run.
func CheckName(name string) error {
	if name == "" || len(name) > maxName || name[0] == '.' || name[0] == '-' ||
		strings.ContainsAny(name, `/\@`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Inputf(`%q cannot name a run: use 1 to %d characters, with no / \ or @, and no . or - first`, name, maxName)
	}
	return nil
}

// ManifestKey returns the store's key for run.json.
func (r *Run) ManifestKey() string { return r.Key(manifestFile) }

// Create writes run.json, which makes a folder of snapshots a run. If there is one
// already, it stays, and the error matches fs.ErrExist.
func (r *Run) Create(ctx context.Context) error {
	return r.Store.Create(ctx, r.ManifestKey(), asJSON(r.Manifest))
}

// CheckPlan returns ErrReplanned if the store has another plan of this run, as when
// two coordinators end a search or upgrade a run at once, and ErrDeleted if it has
// another run of this name. A store that does not answer is no error.
func (r *Run) CheckPlan(ctx context.Context) error {
	switch stored, _ := Open(ctx, r.Store, r.Name); {
	case stored == nil || stored.ID == r.ID:
		return nil
	case stored.Created.Equal(r.Created):
		return ErrReplanned
	}
	return ErrDeleted
}

// Replace writes run.json over the one that is there.
func (r *Run) Replace(ctx context.Context) error {
	return r.Store.Put(ctx, r.ManifestKey(), asJSON(r.Manifest))
}

func asJSON(value any) func(io.Writer) error {
	return func(w io.Writer) error { return json.NewEncoder(w).Encode(value) }
}

func parseManifest(data []byte) (*Manifest, error) {
	var m Manifest
	err := json.Unmarshal(data, &m)
	if m.Format > FormatVersion || m.Format < 1 && err == nil {
		return nil, fmt.Errorf("it has format %d, and this meander reads 1 to %d; use the version that wrote it", m.Format, FormatVersion)
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w); delete the run's folder and run the sweep again", err)
	}
	m.migrate()
	return &m, nil
}

// check refuses a manifest with a number that points outside it, or an id that
// would lead out of the run's folder.
func (m *Manifest) check() error {
	if m.ID == "" {
		return errors.New("the run has no id")
	}
	for i, stage := range m.Stages {
		if !within(m.Datasets, stage.Dataset) || !isFileName(stage.ID) || slices.Contains(slices.Collect(maps.Values(stage.Segmentations)), nil) {
			return fmt.Errorf("stage %d is wrong", i)
		}
	}
	for i, fit := range m.Fits {
		if !within(m.Stages, fit.Stage) || fit.File == nil && !within(m.Cells, fit.Cell) || !within(m.Fits[:i], fit.Needs...) || !isFileName(fit.ID) {
			return fmt.Errorf("fit %d is wrong", i)
		}
	}
	for i, pass := range m.Passes {
		cuts := pass.Cuts
		if !within(m.Stages, pass.Stage) || !within(m.Cells, pass.Cells...) || !within(m.Fits, pass.Fits...) ||
			len(cuts) == 0 || cuts[0] != 0 || !slices.IsSorted(cuts) || cuts[len(cuts)-1] != m.Stages[pass.Stage].Evaluated {
			return fmt.Errorf("pass %d is wrong", i)
		}
	}
	return nil
}

func within[T any](list []T, indexes ...int) bool {
	return !slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= len(list) })
}

func isFileName(id string) bool { return fs.ValidPath(id) && path.Base(id) == id }
