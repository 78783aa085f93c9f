package shard

import (
	"context"
	"strings"
	"time"

	"github.com/meander/meander/internal/base/fault"
)

const (
	successFile = "_SUCCESS"
	// readers is how many small files are read at once, to hide S3's round trips.
	readers = 16
)

// Success is _SUCCESS. It is written after the report, and is absent while a run
// is incomplete or being repaired. It repeats a little of the manifest, so that
// finding a sweep's newest run reads no large file.
type Success struct {
	record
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
