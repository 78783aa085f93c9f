package plan

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/meander/meander/formats/dataset"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/external"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/shard"
)

// readExternal reads the file that stands in for a fit on a stage.
func (p *Plan) readExternal(ctx context.Context, src *source, s *staged, fit model.Fit, planned *shard.Fit) error {
	name, err := p.externalPath(src, s, external.Path(fit))
	if err != nil {
		return err
	}
	path := name
	var lists *dataset.Lists
	err = p.withFiles(ctx, src.index, []*string{&path}, func() ([]dataset.File, error) {
		if lists, err = dataset.ReadLists(ctx, path, p.options.Threads); err != nil {
			return nil, err
		}
		return lists.Files, nil
	})
	if err != nil {
		return err
	}
	history := src.data.History
	userIDs, itemIDs := split.Pick(history.UserIDs, s.holdout.UserRef), split.Pick(history.ItemIDs, s.holdout.ItemRef[:s.Items])
	arrays, counts := external.Match(lists.Log, s.graph, userIDs, itemIDs)
	note := fmt.Sprintf("%s: %d rows used; left out %d of unknown users, %d of unknown items, %d of items already seen "+
		"and %d repeats; %d of %d users have no score", name, counts.Used,
		counts.UnknownUser, counts.UnknownItem, counts.Seen, counts.Repeated, counts.Unscored, s.Users)
	if counts.Used == 0 {
		return fault.Inputf("%s; the file must score, for users of the train edges, items of those edges that they do not have", note)
	}
	p.notice("external on %s: %s", s.ID, note)
	file := src.file(s.ID + "-external-" + contentDigest(lists.Files))
	planned.File, planned.Notes, planned.Source = &file, []string{note}, contentDigest(lists.Files)
	p.add(file, arrays)
	return nil
}

// externalPath fills in a path's placeholders. It refuses a path that would serve
// several graphs: its scores would have been trained on another's held-out edges.
func (p *Plan) externalPath(src *source, s *staged, pattern string) (string, error) {
	path := pattern
	for _, place := range []struct {
		holder, value string
		varies        bool
	}{
		{"{split}", s.Split, src.Split.Validation != ""},
		{"{fold}", strconv.Itoa(s.Fold), src.Split.Folds() > 1},
		{"{dataset}", src.Name, len(p.Manifest.Sweep.Datasets) > 1},
	} {
		if place.varies && !strings.Contains(pattern, place.holder) {
			return "", fault.Inputf("external needs a file for each %s, since each has its own train edges; put %s in its path, %q",
				strings.Trim(place.holder, "{}"), place.holder, pattern)
		}
		path = strings.ReplaceAll(path, place.holder, place.value)
	}
	return path, nil
}
