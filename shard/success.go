package shard

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/meander/meander/internal/fault"
	"github.com/meander/meander/internal/parallel"
	"github.com/meander/meander/internal/store"
)

const (
	successFile = "_SUCCESS"
	// readers is how many small files are read at once, to hide S3's round trips.
	readers = 16
)

// Success is _SUCCESS. It is written after the report, and is absent while a run
// is incomplete or being mended. It repeats a little of the manifest, so that
// finding a sweep's newest run reads no large file.
type Success struct {
	record
	Run      string    `json:"-"`
	Sweep    string    `json:"sweep"`
	Data     string    `json:"data"` // see Manifest.Data
	Created  time.Time `json:"created"`
	Finished time.Time `json:"finished"`
	// Pruned says that only the manifest and the report are left.
	Pruned bool `json:"pruned,omitempty"`
}

// Data returns a text that is equal for two runs just if they read the same data.
func (m *Manifest) Data() string {
	digests := make([]string, len(m.Datasets))
	for i, dataset := range m.Datasets {
		digests[i] = dataset.Digest
	}
	return strings.Join(digests, " ")
}

// MarkComplete writes _SUCCESS. Call it once every shard is verified and the report is stored.
func (r *Run) MarkComplete(ctx context.Context) error {
	success := Success{Sweep: r.Sweep.Name, Data: r.Data(), Created: r.Created, Finished: time.Now().UTC()}
	return r.put(ctx, successFile, &success)
}

// MarkIncomplete removes _SUCCESS.
func (r *Run) MarkIncomplete(ctx context.Context) error {
	return r.Store.Delete(ctx, r.Key(successFile))
}

// CheckKept refuses a run of which prune has left only the report.
func (r *Run) CheckKept(ctx context.Context) error {
	var success Success
	if err := r.get(ctx, successFile, &success); err != nil && !unreadable(err) {
		return err
	}
	if success.Pruned {
		return fault.Inputf("%s was pruned, and only its report is left; meander run can make it again from its data", r.Name)
	}
	return nil
}

// Completed returns a store's complete runs, the newest first. A run's age is
// counted from its planning, so mending an old one does not make it the latest.
func Completed(ctx context.Context, runs store.Store) ([]Success, error) {
	names, err := runs.Folders(ctx, "")
	if err != nil {
		return nil, err
	}
	all := make([]Success, len(names))
	err = parallel.Ranges(ctx, readers, len(names), 1, func(_, i, _ int) error {
		folder := Run{Store: runs, Name: names[i]}
		err := folder.get(ctx, successFile, &all[i])
		if err == nil {
			all[i].Run = names[i]
		} else if !unreadable(err) && !errors.Is(err, fs.ErrPermission) { // as for lost+found
			return err
		}
		return nil
	})
	all = slices.DeleteFunc(all, func(s Success) bool { return s.Run == "" })
	slices.SortStableFunc(all, func(a, b Success) int { return b.Created.Compare(a.Created) })
	return all, err
}

// Resolve turns a reference, as for [Open], into a run's name.
func Resolve(ctx context.Context, runs store.Store, ref string) (string, error) {
	at := strings.LastIndexByte(ref, '@')
	if at < 0 {
		name := strings.TrimSuffix(ref, "/") // as a shell completes it
		if !fs.ValidPath(name) || name == "." {
			return "", fault.Inputf("%q is not a run's name; give the name alone, and its place as --store", ref)
		}
		return name, nil
	}
	sweep, which := ref[:at], ref[at+1:]
	age := slices.Index([]string{"latest", "previous"}, which)
	if age < 0 {
		return "", fault.Inputf("%q names no run; after @ comes latest or previous", ref)
	}
	complete, err := Completed(ctx, runs)
	if err != nil {
		return "", err
	}
	complete = slices.DeleteFunc(complete, func(s Success) bool { return s.Sweep != sweep })
	if age >= len(complete) {
		return "", fault.Inputf("%w %s: the sweep %q has %d complete in this store; meander status lists the runs",
			ErrNoRun, ref, sweep, len(complete))
	}
	return complete[age].Run, nil
}
