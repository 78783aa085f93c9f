package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/split"
	"github.com/meander/meander/shard"
)

// firstFold adds up the counts of a data set's first fold on one split. There is
// one such stage for all users or else, under scope: group, one for each group.
func (v *view) firstFold(dataset int, name string) (sum shard.Stage) {
	stages := slices.DeleteFunc(v.stagesOf(dataset), func(s shard.Stage) bool { return s.Fold != 0 || s.Split != name })
	if at := slices.IndexFunc(stages, func(s shard.Stage) bool { return s.Group == segment.All }); at >= 0 {
		return stages[at]
	}
	var groups []string
	for _, s := range stages {
		if slices.Contains(groups, s.Group) {
			break // a second segmentation of the same users
		}
		groups = append(groups, s.Group)
		sum.Users, sum.Edges, sum.HeldOut, sum.Tied = sum.Users+s.Users, sum.Edges+s.Edges, sum.HeldOut+s.HeldOut, sum.Tied+s.Tied
		sum.Evaluated, sum.Dropped = sum.Evaluated+s.Evaluated, sum.Dropped+s.Dropped
		sum.Unscored.NewUser += s.Unscored.NewUser
		sum.Unscored.NewItem += s.Unscored.NewItem
		sum.Unscored.Seen += s.Unscored.Seen
	}
	return sum
}

func heldOut(s shard.Stage) int { return s.HeldOut + s.Unscored.NewUser + s.Unscored.Seen }

// preparation says how a data set was split.
func (v *view) preparation(dataset int) []string {
	set := v.run.Datasets[dataset]
	rule, test := v.run.Sweep.Dataset(set.Name).Split, v.firstFold(dataset, shard.Test)
	notes := []string{"The data is " + rule.Describe() + "."}
	if dates := set.Moments.Describe(); dates != "" {
		notes = append(notes, "Dates: "+dates+".")
	}
	if rule.By == split.ByNone {
		return notes
	}
	sizes := fmt.Sprintf("The test set has %s, and the training data %s.", counted(heldOut(test), "interaction"), count(test.Edges))
	if validation := v.firstFold(dataset, shard.Validation); validation.Users > 0 {
		sizes += " Of the training data, " + count(heldOut(validation)) + " are held out for validation."
	}
	if test.Unscored == (split.Unscored{}) && v.run.Preparation > 1 { // the first version did not count them
		sizes += " The whole test set could be scored."
	}
	if rule.Folds() > 1 {
		sizes += " These counts, and those below, are for the first of " + counted(rule.Folds(), "fold") + "."
	}
	if notes = append(notes, sizes); test.Tied > 0 {
		notes = append(notes, fmt.Sprintf("For %s of %s, the cut falls inside a tie: the last training interaction and the first test one have the same time. "+
			"Equal times are put in a fixed, pseudo-random order.", count(test.Tied), counted(test.Users, "user")))
	}
	return notes
}

// notes says what is missing from a data set's figures, and what its fits had to say.
func (v *view) notes(dataset int) []string {
	notes, test := v.failures(dataset), v.firstFold(dataset, shard.Test)
	notes = append(notes, v.unscored(dataset, test)...)
	if skipped := test.Users - test.Evaluated; skipped > 0 {
		notes = append(notes, "Skipped: "+counted(skipped, "user")+" with no held-out item to rank against other candidates.")
	}
	if test.Dropped > 0 {
		notes = append(notes, "Dropped: "+counted(test.Dropped, "user")+" with no training edge.")
	}
	for _, fit := range v.run.Fits {
		if stage := v.run.Stages[fit.Stage]; stage.Dataset == dataset {
			for _, note := range fit.Notes {
				notes = append(notes, "On "+stage.ID+", "+note)
			}
		}
	}
	return notes
}

// unscored says how much of the test set no model could have got right, and why.
func (v *view) unscored(dataset int, test shard.Stage) (notes []string) {
	var reasons []string
	total := 0
	for _, reason := range []struct {
		pairs int
		text  string
	}{
		{test.Unscored.NewUser, "by users with no training data"},
		{test.Unscored.NewItem, "with items that have no training data"},
		{test.Unscored.Seen, "with items that the user already had (evaluate.seen can allow these)"},
	} {
		if total += reason.pairs; reason.pairs > 0 {
			reasons = append(reasons, count(reason.pairs)+" "+reason.text)
		}
	}
	if total > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s held-out interactions in the test set (%.1f%%) could not be scored: %s.",
			count(total), count(heldOut(test)), 100*float64(total)/float64(heldOut(test)), strings.Join(reasons, ", ")))
	}
	// Repeats that nothing needs are not kept, so it is not known how many fall in the test set.
	set := v.run.Datasets[dataset]
	at := slices.IndexFunc(set.Steps, func(s shard.Step) bool { return s.Name == split.RepeatsStep })
	if by := v.run.Sweep.Dataset(set.Name).Split.By; at > 0 && !set.Weighted && (by == split.ByDate || by == split.ByGiven) {
		if repeats := set.Steps[at-1].Interactions - set.Steps[at].Interactions; repeats > 0 {
			notes = append(notes, "Repeats are not scored: "+counted(repeats, "row")+" with the same user and item as an earlier one, counted over the whole data set. "+
				"Set evaluate.seen to allow to count repeats as hits.")
		}
	}
	return notes
}

// notices returns what was assumed about the inputs, but for what [view.notes] has from the fits.
func (v *view) notices() []string {
	return slices.DeleteFunc(slices.Clone(v.run.Notices), func(notice string) bool {
		return slices.ContainsFunc(v.run.Fits, func(fit shard.Fit) bool {
			return slices.ContainsFunc(fit.Notes, func(note string) bool { return strings.HasSuffix(notice, note) })
		})
	})
}
