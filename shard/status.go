package shard

import (
	"context"
	"path"
	"strings"
	"time"
)

// Status is a run as a listing of its folder shows it. No shard is read for it.
type Status struct {
	Run     string    `json:"run"`
	Sweep   string    `json:"sweep"`
	State   State     `json:"state"`
	Created time.Time `json:"created_at"`
	// Finished is nil unless the run is complete.
	Finished *time.Time `json:"finished_at"`
	// Damaged says that the run has been complete, and has lost a shard since.
	Damaged bool `json:"damaged"`
	// Verdict is nil unless the run has been gated or accepted.
	Verdict *Verdict `json:"gate"`
	Pruned  bool     `json:"pruned"`
	Cells   int      `json:"cells"`
	Shards  Counts   `json:"shards"`
	Fits    Counts   `json:"fits"`
	Bytes   int64    `json:"bytes"`
	// Folders gives the bytes in each of the run's folders.
	Folders   map[string]int64 `json:"bytes_by_folder"`
	Heartbeat *Heartbeat       `json:"heartbeat"`

	listing Listing
}

// Status lists the run.
func (r *Run) Status(ctx context.Context) (*Status, error) {
	// The heartbeat is deleted after _SUCCESS is written, and that after the last
	// shard. Reading in the opposite order never takes a finishing run for a broken one.
	s := &Status{Run: r.Name, Sweep: r.Sweep.Name, Created: r.Created, Cells: len(r.Cells), Heartbeat: new(Heartbeat)}
	if err := r.get(ctx, heartbeatFile, s.Heartbeat); unreadable(err) {
		s.Heartbeat = nil
	} else if err != nil {
		return nil, err
	}
	var success Success
	err := r.get(ctx, successFile, &success)
	if err != nil && !unreadable(err) {
		return nil, err
	}
	succeeded := err == nil
	if s.listing, err = r.List(ctx); err != nil {
		return nil, err
	}
	s.measure()
	s.Shards, s.Fits = s.listing.Count()
	if s.Pruned = success.Pruned; s.Pruned {
		s.Shards = Counts{Total: s.Shards.Total, Done: s.Shards.Total}
		s.Fits = Counts{Total: s.Fits.Total, Done: s.Fits.Total}
	}
	if s.State = s.state(succeeded); s.State == Complete {
		s.Finished = &success.Finished
	}
	s.Damaged = s.State != Complete && s.State != Running && (succeeded || s.listing.Has(r.Key(successFile)) || r.hasFinished(ctx, s.listing))
	if s.listing.Has(r.Key(verdictFile)) {
		s.Verdict, err = r.Verdict(ctx)
		return s, err
	}
	return s, nil
}

// hasFinished reports whether a run that has no _SUCCESS once had.
func (r *Run) hasFinished(ctx context.Context, listing Listing) bool {
	var own turns
	if r.get(ctx, turnsFile, &own) != nil { // as for a run of the first release
		return listing.Has(r.Key(reportFolder, "selected.json"))
	}
	return own.Finished > 0
}

func (s *Status) measure() {
	s.Folders = map[string]int64{}
	for key, size := range s.listing.sizes {
		s.Bytes += size
		if folder, _, nested := strings.Cut(strings.TrimPrefix(key, s.Run+"/"), "/"); nested {
			s.Folders[folder] += size
		}
	}
}

func (s *Status) state(succeeded bool) State {
	switch beat := s.Heartbeat; {
	case succeeded && s.Shards.Done == s.Shards.Total:
		return Complete
	case s.listing.Has(path.Join(s.Run, cancelFile)):
		return Cancelled
	case beat != nil && beat.alive():
		return Running
	case beat != nil && beat.State != Running:
		return beat.State
	case succeeded || s.Shards.Failed > 0:
		return Failed
	}
	return Stalled
}
