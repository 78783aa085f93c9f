package shard

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

// Cut is what pruning takes from one run.
type Cut struct {
	Run         string `json:"run"`
	Bytes       int64  `json:"bytes"`
	KeepsReport bool   `json:"keeps_report"`
	// Foreign counts the files in the run's folder that meander did not write, and leaves there.
	Foreign int `json:"foreign_files,omitempty"`

	run  *Run
	keys []string
}

// PlanPruning chooses among a sweep's runs, whose statuses Survey gives. It
// spares the newest keep, the latest, the next gate's baseline, copies, and any
// run that a coordinator is working in.
func PlanPruning(ctx context.Context, history History, all []*Status, keep int, keepReports bool) ([]Cut, error) {
	history = slices.DeleteFunc(slices.Clone(history), Entry.IsCopy)
	spared := []string{history.Latest(), history.Baseline()}
	// Where runs are gated, the latest may still await its gate, which needs the previous run's report.
	if previous := history.find(history.Previous()); !keepReports && previous.Verdict != nil && history.find(history.Latest()).Verdict == nil {
		spared = append(spared, previous.Name)
	}
	cuts := []Cut{}
	for _, entry := range history[min(keep, len(history)):] {
		at := slices.IndexFunc(all, func(s *Status) bool { return s.Run == entry.Name })
		if at < 0 || slices.Contains(spared, entry.Name) {
			continue
		}
		live, err := all[at].live(ctx)
		if err != nil {
			return nil, err
		}
		if cut := all[at].cut(keepReports && entry.WasComplete()); !live && len(cut.keys) > 0 {
			cuts = append(cuts, cut)
		}
	}
	return cuts, nil
}

// live reports whether the run, or an export inside it, has a coordinator.
func (s *Status) live(ctx context.Context) (bool, error) {
	for key := range s.listing.sizes {
		if path.Base(key) != heartbeatFile {
			continue
		}
		var beat Heartbeat
		folder := Run{Store: s.listing.run.Store, Name: path.Dir(key)}
		if err := folder.get(ctx, heartbeatFile, &beat); err != nil && !unreadable(err) {
			return false, err
		} else if err == nil && beat.alive() {
			return true, nil
		}
	}
	return false, nil
}

func (s *Status) cut(keepReport bool) Cut {
	run := s.listing.run
	cut := Cut{Run: s.Run, KeepsReport: keepReport, run: run}
	for _, key := range slices.Sorted(maps.Keys(s.listing.sizes)) {
		switch folder, _, nested := strings.Cut(run.inside(key), "/"); {
		case !isOwned(run.inside(key)):
			cut.Foreign++
		case !keepReport || nested && folder != reportFolder && folder != exportedFolder:
			cut.keys = append(cut.keys, key)
			cut.Bytes += s.listing.sizes[key]
		}
	}
	return cut
}

// Apply deletes the files. The run stops looking whole first and loses its
// manifest last, so a pruning that is cut short misleads nobody and can be repeated.
func (c Cut) Apply(ctx context.Context) error {
	r := c.run
	if c.KeepsReport {
		marking := r.markPruned(ctx)
		if err := r.Store.Delete(ctx, c.keys...); err != nil || marking == nil {
			return err
		}
		return r.markPruned(ctx) // a full disk has room for it now
	}
	if err := r.MarkIncomplete(ctx); err != nil {
		return err
	}

	last := []string{r.Key(turnsFile), r.ManifestKey()}
	if err := r.Store.Delete(ctx, slices.DeleteFunc(c.keys, func(key string) bool { return slices.Contains(last, key) })...); err != nil {
		return err
	}
	return r.Store.Delete(ctx, last...)
}

func (r *Run) markPruned(ctx context.Context) error {
	var success Success
	if err := r.get(ctx, successFile, &success); unreadable(err) {
		return nil // it was damaged, and stays so
	} else if err != nil {
		return err
	}
	success.Pruned = true
	return r.put(ctx, successFile, &success)
}
