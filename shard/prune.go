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

	run  *Run
	keys []string
}

// PlanPruning chooses among one sweep's runs, as Survey gives them. It spares the
// newest keep, the newest complete one, and any that a coordinator is working in.
func PlanPruning(ctx context.Context, all []*Status, keep int, keepReports bool) ([]Cut, error) {
	latest := slices.IndexFunc(all, func(s *Status) bool { return s.State == Complete })
	cuts := []Cut{}
	for i, s := range all {
		if i < keep || i == latest {
			continue
		}
		live, err := s.live(ctx)
		if err != nil {
			return nil, err
		}
		if cut := s.cut(keepReports && s.State == Complete); !live && len(cut.keys) > 0 {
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
	cut := Cut{Run: s.Run, KeepsReport: keepReport, run: s.listing.run}
	for _, key := range slices.Sorted(maps.Keys(s.listing.sizes)) {
		folder, _, nested := strings.Cut(strings.TrimPrefix(key, s.Run+"/"), "/")
		if !keepReport || nested && folder != reportFolder {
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
		var success Success
		if err := r.get(ctx, successFile, &success); err != nil {
			return err
		}
		success.Pruned = true
		if err := r.put(ctx, successFile, &success); err != nil {
			return err
		}
		return r.Store.Delete(ctx, c.keys...)
	}
	if err := r.MarkIncomplete(ctx); err != nil {
		return err
	}
	contents := slices.DeleteFunc(c.keys, func(key string) bool { return key == r.ManifestKey() })
	if err := r.Store.Delete(ctx, contents...); err != nil {
		return err
	}
	return r.Store.Delete(ctx, r.ManifestKey())
}
