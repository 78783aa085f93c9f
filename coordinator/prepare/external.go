package prepare

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/external"
	"github.com/meander/meander/internal/science/model/registry"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/shard"
)

// externalFile is a file that stands in for a fit on one split of one fold.
type externalFile struct {
	fit   string // its model.Fit.Key
	fold  int
	split string
	path  string
	lists *dataset.Data
}

// externalFits returns the sweep's distinct fits that come from a file.
func (d *Data) externalFits() (fits []model.Fit) {
	for _, setting := range d.Manifest.Sweep.Models {
		spec, err := registry.Resolve(setting, true)
		if err != nil {
			continue // planning refuses it
		}
		for _, fit := range spec.AllFits() {
			if fit.Run == nil && !slices.ContainsFunc(fits, func(known model.Fit) bool { return known.Key == fit.Key }) {
				fits = append(fits, fit)
			}
		}
	}
	return fits
}

// readExternals reads the external models' files for a data set. They are
// inputs, so a run's name and its check on resuming cover them.
func (d *Data) readExternals(ctx context.Context, src *source) error {
	fits := d.externalFits()
	for fold := range src.Split.Folds() {
		for _, held := range src.heldParts() {
			for _, fit := range fits {
				file := externalFile{fit: fit.Key, fold: fold, split: src.splitName(held)}
				if err := d.readExternal(ctx, src, &file, external.Path(fit)); err != nil {
					return err
				}
				src.externals = append(src.externals, file)
				d.ExternalRows += file.lists.Log.Rows()
			}
		}
	}
	return nil
}

// readExternal fills in a path's placeholders, and reads it. It refuses a path that would
// serve several graphs: its scores would have been trained on another's held-out edges.
func (d *Data) readExternal(ctx context.Context, src *source, file *externalFile, pattern string) error {
	file.path = pattern
	for _, place := range []struct {
		holder, value string
		varies        bool
	}{
		{"{split}", file.split, src.Split.Validation != ""},
		{"{fold}", strconv.Itoa(file.fold), src.Split.Folds() > 1},
		{"{dataset}", src.Name, len(d.Manifest.Sweep.Datasets) > 1},
	} {
		if place.varies && !strings.Contains(pattern, place.holder) {
			return fault.Inputf("external needs a file for each %s, since each has its own train edges; put %s in its path, %q",
				strings.Trim(place.holder, "{}"), place.holder, pattern)
		}
		file.path = strings.ReplaceAll(file.path, place.holder, place.value)
	}
	path := file.path
	return d.withFiles(ctx, src.index, []*string{&path}, nil, func(func([]string) error) (_ []dataset.File, err error) {
		if file.lists, err = dataset.ReadLists(ctx, path, d.threads); err != nil {
			return nil, err
		}
		return file.lists.Files, nil
	})
}

// matchExternals adds a fit to the manifest for each external file of its last stage.
func (f *fold) matchExternals(s *staged) error {
	m, history := f.Manifest, f.data.History
	for n, file := range f.externals {
		if file.fold != s.Fold || file.split != s.Split {
			continue
		}
		userIDs, itemIDs := split.Pick(history.UserIDs, s.holdout.UserRef), split.Pick(history.ItemIDs, s.holdout.ItemRef[:s.Items])
		arrays, counts := external.Match(file.lists.Log, s.graph, userIDs, itemIDs, m.Sweep.Evaluate.ListsSeen())
		f.externals[n].lists = nil // it serves one stage
		note := fmt.Sprintf("%s: %d rows used; left out %d of unknown users, %d of unknown items, %d of items already seen "+
			"and %d repeats; %d of %d users have no score", file.path, counts.Used,
			counts.UnknownUser, counts.UnknownItem, counts.Seen, counts.Repeated, counts.Unscored, s.Users)
		if blank := file.lists.Files[0].Dropped; blank > 0 {
			note += fmt.Sprintf("; %d rows say that there is no score", blank)
		}
		if counts.Used == 0 {
			return fault.Inputf("%s; the file must use the ids of the train edges, and score items that the user does not already have", note)
		}
		f.notice("external on %s: %s", s.ID, note)
		id, digest := fmt.Sprintf("%s-external%d", s.ID, n), contentDigest(file.lists.Files)
		m.Fits = append(m.Fits, shard.Fit{
			ID: id, Stage: len(m.Stages) - 1, Key: file.fit,
			File: new(f.add(f.source, id+"-"+digest, arrays)), Source: digest, Notes: []string{note},
		})
	}
	return nil
}
