package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"github.com/meander/meander/internal/base/plaintext"
	"github.com/meander/meander/shard"
)

// The most that the text shows; --json has everything.
const (
	shownFailures = 10
	shownIDs      = 4
	shownLines    = 12 // of a cause, which can hold a stack
)

// runView is what status, run and rerun print of a run.
type runView struct {
	*shard.Status
	// Report is nil unless the run is complete.
	Report   *string            `json:"report"`
	Failures []shard.FailedTask `json:"failures"`
	// FailedCells cannot be computed, which does not keep a run from being complete.
	FailedCells []shard.FailedCell `json:"failed_cells"`
	Exports     []shard.Exported   `json:"exports"`
	Search      *searchView        `json:"search,omitempty"`
	// Missing and Mend are for a run that has stopped unfinished: the shards that
	// are neither done nor failed, and the command that resumes it.
	Missing []string `json:"missing,omitempty"`
	Mend    string   `json:"mend,omitempty"`
}

func showRun(ctx context.Context, c *cli.Command, run *shard.Run) error {
	view, err := viewRun(ctx, c, run)
	if err == nil {
		_, err = fmt.Fprint(c.Writer, view.render(c))
	}
	return err
}

func viewRun(ctx context.Context, c *cli.Command, run *shard.Run) (*runView, error) {
	status, err := run.Status(ctx)
	if err != nil {
		return nil, err
	}
	view := &runView{Status: status}
	if run.Sweep.Search != nil && !run.Child {
		if status, err = view.addSearch(ctx, run); err != nil {
			return nil, err
		}
	}
	if view.State == shard.Complete && !run.Nested() {
		view.Report = new(reportPlace(run))
	} else if view.State != shard.Complete && view.State != shard.Running {
		view.Missing, view.Mend = status.Missing(), mendCommand(c, run)
	}
	uncomputable, err := run.Uncomputable(ctx)
	if view.FailedCells = uncomputable.Cells; err != nil {
		return nil, err
	}
	if view.Exports, err = run.Exports(ctx); err != nil {
		return nil, err
	}
	view.Failures, err = status.Failures(ctx)
	return view, err
}

func (v *runView) render(c *cli.Command) string {
	if c.Bool("json") {
		return jsonText(c, v)
	}
	rows := [][]string{
		{"run", v.Run}, {"sweep", v.Sweep}, {"state", v.describeState()}, {"created", localTime(v.Created)},
		{"cells", fmt.Sprint(v.Cells)}, {"shards", describeCounts(v.Shards)},
	}
	if v.Search != nil {
		rows = append(rows, []string{"search", v.Search.text})
	}
	if len(v.Missing) > 0 {
		rows = append(rows, []string{"missing", someOf(v.Missing)})
	}
	if v.Fits.Total > 0 {
		rows = append(rows, []string{"fits", describeCounts(v.Fits)})
	}
	rows = append(rows, []string{"size", v.describeSize()})
	if v.Report != nil {
		rows = append(rows, []string{"finished", localTime(*v.Finished)}, []string{"report", *v.Report})
	}
	for _, cell := range v.FailedCells[:min(len(v.FailedCells), shownFailures)] {
		rows = append(rows, []string{"failed cell", cell.Cell + ": " + cell.Cause})
	}
	if v.Verdict != nil {
		rows = append(rows, []string{"gate", describeVerdict(v.Verdict)})
	}
	for _, file := range v.Exports {
		rows = append(rows, []string{"exported", fmt.Sprintf("%s: cell %s, %s users, at %s", file.Out, file.Cell, grouped(file.Users), localTime(file.Time))})
	}
	if v.Mend != "" {
		rows = append(rows, []string{"to resume", v.Mend})
	}
	parts := []string{plaintext.Table(rows)}
	for _, failure := range v.Failures[:min(len(v.Failures), shownFailures)] {
		parts = append(parts, describeFailure(failure))
	}
	if more := len(v.Failures) - shownFailures; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more have failed; --json lists them all.\n", more))
	}
	return strings.Join(parts, "\n")
}

func describeVerdict(v *shard.Verdict) string {
	text := v.Outcome
	if v.Is(shard.GateAccepted) && v.Reason != "" {
		text += ", after it failed"
	}
	if v.Baseline != "" {
		text += " against " + v.Baseline
	}
	if v.Reason != "" {
		text += ": " + v.Reason
	}
	return text
}

func (v *runView) describeState() string {
	switch beat := v.Heartbeat; {
	case v.Pruned:
		return "complete, and pruned to its report"
	case v.Damaged && beat != nil && beat.Cause != "":
		return fmt.Sprintf("%s: damaged since it was complete: %s", v.State, beat.Cause)
	case v.Damaged:
		return fmt.Sprintf("%s: damaged since it was complete", v.State)
	case beat == nil || v.State == shard.Complete:
	case v.State == shard.Running:
		return "running, under " + beat.Coordinator
	case beat.State == shard.Running:
		return fmt.Sprintf("%s; %s was last heard at %s", v.State, beat.Coordinator, localTime(beat.Time))
	default:
		return fmt.Sprintf("%s: %s", v.State, beat.Cause)
	}
	return string(v.State)
}

func (v *runView) describeSize() string {
	var parts []string
	for _, folder := range slices.Sorted(maps.Keys(v.Folders)) {
		parts = append(parts, folder+" "+humanize.Bytes(uint64(v.Folders[folder])))
	}
	return fmt.Sprintf("%s (%s)", humanize.Bytes(uint64(v.Bytes)), strings.Join(parts, ", "))
}

func describeCounts(n shard.Counts) string {
	return fmt.Sprintf("%d of %d done, %d failed, %d pending", n.Done, n.Total, n.Failed, n.Pending)
}

func describeFailure(f shard.FailedTask) string {
	covers := []string{"  users", fmt.Sprint(f.Users)}
	if !slices.Contains(f.Shards, f.ID) {
		covers = []string{"  holds up", someOf(f.Shards)}
	}
	rows := [][]string{
		{"  worker", f.Worker}, {"  tries", fmt.Sprint(f.Tries)},
		{"  data", fmt.Sprintf("%s, fold %d, split %s", f.Dataset, f.Fold, f.Split)}, covers, {"  cells", someOf(f.Cells)},
	}
	label := "  cause"
	lines := strings.Split(strings.TrimSpace(f.Cause), "\n")
	for _, line := range lines[:min(len(lines), shownLines)] {
		rows, label = append(rows, []string{label, line}), ""
	}
	return plaintext.Clean(f.ID) + " failed\n" + plaintext.Table(rows)
}

func someOf(ids []string) string {
	if len(ids) <= shownIDs {
		return strings.Join(ids, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(ids[:shownIDs], ", "), len(ids)-shownIDs)
}

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") }
