package coordinator

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/shard"
)

// checkSweepName refuses a sweep file that by accident gives its sweep the name
// of another file's. Their runs would be compared with, and pruned for, each other.
func (r starter) checkSweepName() error {
	history, own := r.history, r.Sweep.NamedAfter
	at := slices.IndexFunc(history, func(e shard.Entry) bool { return e.NamedAfter != "" })
	if own == "" || at < 0 || history[at].NamedAfter == own {
		return nil
	}
	other := history[at]
	if filepath.Base(other.NamedAfter) == filepath.Base(own) {
		// It is the same sweep in another place, unless both files exist and have no data set in common.
		file, _ := os.Stat(other.NamedAfter)
		if file == nil || slices.ContainsFunc(other.Data, func(age shard.DataAge) bool { return r.Sweep.Dataset(age.Dataset).Name != "" }) {
			return nil
		}
	}
	return fault.Inputf("%s and %s are both named %q, so pruning one would delete the other's runs; "+
		"set another name in %[1]s, as in \"name: %[3]s-2\", or set \"name: %[3]s\" if it is the same sweep", own, other.NamedAfter, r.Sweep.Name)
}

// noteSameData says so if a new run has the data of its sweep's latest, as when a
// nightly feed has stopped.
func (r starter) noteSameData(run *shard.Run) {
	if finished := r.history.ByFinish(); len(finished) > 0 && finished[0].Success != nil && finished[0].Success.Data == run.Data() {
		r.notice(fmt.Sprintf("The data is the same as that of the last run, %s.", finished[0].Name))
	}
}
