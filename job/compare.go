package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/shard"
)

// CompareRequest asks how a run differs from an earlier one.
type CompareRequest struct {
	// Before is nil for After's baseline. With Rules, that is After's gate, whose verdict is recorded.
	Before, After *shard.Run
	Rules         []compare.Rule
	// Cell, unless empty, narrows the comparison. It and Dataset are as for [ChooseCell].
	Cell, Dataset string
	// Notice shows a message to the user.
	Notice func(string)
}

// Compared is the outcome of [Compare].
type Compared struct {
	Before string `json:"before,omitempty"` // empty where there is no baseline
	After  string `json:"after"`
	*compare.Comparison
	Failures []compare.Failure `json:"failures"`
}

// Compare compares two runs. If the gate fails, it returns the comparison beside an [ErrGate].
func Compare(ctx context.Context, q CompareRequest) (*Compared, error) {
	after, err := compare.Read(ctx, q.After)
	if err != nil {
		return nil, err
	}
	if q.Before == nil {
		return q.withBaseline(ctx, after)
	}
	before, err := compare.Read(ctx, q.Before)
	if err != nil {
		return nil, err
	}
	result, err := q.judge(ctx, before, after)
	if err == nil {
		err = q.checkOverlap(result)
	}
	if err != nil {
		return nil, err
	}
	history, _ := shard.ReadHistory(ctx, q.After.Store, q.After.Sweep.Name) // a notice is not worth a failure
	if slices.ContainsFunc(history.After(q.After), func(e shard.Entry) bool { return e.Name == q.Before.Name }) {
		q.noticef("%s is newer than %s: changes count from the first run named to the second.", q.Before.Name, q.After.Name)
	}
	q.explain(q.Before, result)
	return result, result.failure()
}

func (q CompareRequest) withBaseline(ctx context.Context, after *compare.Results) (*Compared, error) {
	history, err := shard.ReadHistory(ctx, q.After.Store, q.After.Sweep.Name)
	if err != nil {
		return nil, err
	}
	before, unusable, err := findBaseline(ctx, q.After, history)
	if err != nil {
		return nil, err
	}
	// Against itself, a run still shows a wrong cell, or a rule that could never fail.
	result, err := q.judge(ctx, cmp.Or(before, after), after)
	if err != nil {
		return nil, err
	}
	if before == nil {
		result = q.withoutBaseline(result, unusable)
	} else {
		for _, why := range unusable {
			q.noticef("%s, so the comparison is with an earlier run.", why)
		}
		q.explain(before.Run, result)
	}
	if len(q.Rules) > 0 {
		return result, q.recordVerdict(ctx, history, result)
	} else if before != nil {
		if err := q.checkOverlap(result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (q CompareRequest) withoutBaseline(own *Compared, unusable []string) *Compared {
	result := &Compared{
		After: own.After, Comparison: &compare.Comparison{Datasets: []compare.Dataset{}, Rows: []compare.Row{}}, Failures: []compare.Failure{},
	}
	if len(unusable) == 0 {
		q.noticef("%s has no previous run yet, so there is nothing to compare.", own.After)
		return result
	}
	why := "there is no earlier run to compare with: " + strings.Join(unusable, "; ")
	if len(q.Rules) == 0 {
		q.noticef("For %s, %s.", own.After, why)
	} else {
		result.Failures = append(result.Failures, compare.Failure{Reason: why})
	}
	return result
}

// findBaseline reads the newest usable run before this one, if there is any, and
// says what is wrong with those that it passed over.
func findBaseline(ctx context.Context, run *shard.Run, history shard.History) (baseline *compare.Results, unusable []string, err error) {
	for _, entry := range history.Before(run) {
		switch {
		case entry.Verdict.Blocks():
			if entry.Verdict.Baseline != run.Name { // else it came later, and its data has been withdrawn
				unusable = append(unusable, entry.Name+" failed its gate")
			}
		case entry.Damaged:
			unusable = append(unusable, entry.Name+" is damaged")
		case entry.Success != nil:
			earlier, err := shard.Open(ctx, run.Store, entry.Name)
			if err == nil {
				baseline, err = compare.Read(ctx, earlier)
			}
			if !errors.Is(err, fault.ErrDamaged) && !errors.Is(err, fault.ErrInput) {
				return baseline, unusable, err
			}
			unusable = append(unusable, fmt.Sprintf("%s is damaged (%v)", entry.Name, err))
		}
	}
	return nil, unusable, nil
}

func (q CompareRequest) judge(ctx context.Context, before, after *compare.Results) (*Compared, error) {
	comparison := compare.Runs(before, after)
	if q.Cell != "" {
		cell, err := ChooseCell(ctx, q.After, q.Cell, q.Dataset)
		if err != nil {
			return nil, err
		}
		comparison.Keep(&q.After.Cells[cell])
	}
	failures, err := comparison.Gate(q.Rules)
	return &Compared{before.Run.Name, after.Run.Name, comparison, failures}, err
}

// checkOverlap refuses a comparison that has nothing to show.
func (q CompareRequest) checkOverlap(result *Compared) error {
	switch {
	case len(result.Rows) > 0 || result.Incomparable != "":
		return nil
	case q.Cell != "":
		return fault.Inputf("the cell %s is not in both runs; leave out --cell to compare those that are", q.Cell)
	}
	return fault.Inputf("%s and %s have no cell and k in common; a cell's id follows its parameters, "+
		"the seed, its data set's name and protocol, and evaluate's candidates and distance", result.Before, result.After)
}

func (q CompareRequest) explain(before *shard.Run, result *Compared) {
	switch {
	case result.Incomparable != "":
		q.noticef("The figures are not comparable: %s. A gate checks only the size of the data.", result.Incomparable)
	case before.Results != q.After.Results:
		q.noticef("The runs have different results versions, which can itself change figures.")
	case before.Data() == q.After.Data():
		q.noticef("Both runs read the same data.")
	}
}

func (q CompareRequest) noticef(format string, args ...any) { q.Notice(fmt.Sprintf(format, args...)) }
