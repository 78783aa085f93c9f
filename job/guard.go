package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/meander/meander/formats/lists"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/support/store"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
)

// leastShare is the share of a file's users that the lists which replace it must cover.
const leastShare = 0.8

// errSuperseded ends an export that a newer run has made pointless. It is no failure.
var errSuperseded = errors.New("is newer than")

// guard keeps bad lists out of an export's file, and the export out of files that are not for lists.
type guard struct {
	run *shard.Run
	ExportRequest
}

// checkRun refuses a run that has failed its gate, or has been superseded.
func (g guard) checkRun(ctx context.Context) (*shard.Verdict, error) {
	if g.IfLatest || g.WhileLatest {
		history, err := shard.ReadHistory(ctx, g.run.Store, g.run.Sweep.Name)
		if err != nil {
			return nil, err
		}
		if newer := g.supersededBy(history); newer != "" {
			return nil, fmt.Errorf("%s %w %s", newer, errSuperseded, g.run.Name)
		}
	}
	verdict, err := g.run.Verdict(ctx)
	if err == nil && verdict.Blocks() && !g.AsEvaluated {
		err = fmt.Errorf("%w on %s, so it is not exported: %s; to use it anyway: %s", ErrGate, g.run.Name, verdict.Reason, acceptCommand(g.run))
	}
	return verdict, err
}

// supersededBy returns the name of the run that has taken this one's place, or "".
func (g guard) supersededBy(history shard.History) string {
	// An old night that is tried again becomes the latest, but its data is still old.
	if newer := history.After(g.run).Baseline(); g.IfLatest && newer != "" {
		return newer
	}
	switch {
	case len(history.ByFinish().After(g.run)) == 0:
		return ""
	case g.WhileLatest:
		return history.Latest()
	}
	return history.After(g.run).Latest()
}

// checkPlace refuses to write over one of the run's inputs, or a file of any run.
func (g guard) checkPlace(ctx context.Context, out string) error {
	inputs := slices.Clone(g.Inputs)
	for _, set := range g.run.Datasets {
		for _, path := range g.run.Sweep.Dataset(set.Name).Path {
			inputs = append(inputs, g.run.Sweep.Locate(path))
		}
		for _, input := range set.Inputs {
			inputs = append(inputs, input.Path)
		}
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return input == out || sameFile(input, out) }) {
		return fault.Inputf("--out %s is an input of %s; give the lists a file of their own", out, g.run.Name)
	}
	owner, err := shard.OwnerOf(ctx, absolute(out))
	if owner != "" {
		return fault.Inputf("--out %s is a file of the run in %s; give the lists a file of their own", out, owner)
	}
	return err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// absolute returns a file's URL, or its path with no links among its folders.
func absolute(location string) string {
	if sweep.IsURL(location) {
		return location
	}
	folder, name := filepath.Split(location)
	if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
		location = filepath.Join(resolved, name)
	}
	if whole, err := filepath.Abs(location); err == nil {
		return whole
	}
	return location
}

// put stores what write writes as file.Out. The checks come last of all, since
// the lists may have taken hours.
func (g guard) put(ctx context.Context, file *Exported, write func(io.Writer) error) error {
	around, key, err := store.OpenFile(ctx, file.Out)
	if err != nil {
		return err
	}
	return around.PutIf(ctx, key, write, func() error {
		verdict, err := g.checkRun(ctx)
		if err != nil || g.Force || verdict.Is(shard.GateAccepted) {
			return err
		}
		if file.Users == 0 {
			return fmt.Errorf("%w: cell %s gives no user a list, so %s is not written; --force writes it anyway", ErrGate, file.Cell, file.Out)
		}
		had, err := countLists(ctx, around, key)
		if err == nil && float64(file.Users) < leastShare*float64(had) {
			err = fmt.Errorf("%w: %s has lists for %d users and the new ones are for only %d, so it is left as it is; "+
				"to replace it anyway, add --force or run: %s", ErrGate, file.Out, had, file.Users, acceptCommand(g.run))
		}
		return err
	})
}

func countLists(ctx context.Context, around store.Store, key string) (int, error) {
	data, release, err := around.Map(ctx, key, func([]byte) error { return nil })
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("counting the users of the file to be replaced (--force skips that): %w", err)
	}
	defer release()
	return lists.Count(data), nil
}
