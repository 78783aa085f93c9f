package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/reducer/compare"
	"github.com/meander/meander/shard"
)

// ErrGate marks a run or its lists as unfit to ship. Trying again does not help.
var ErrGate = errors.New("a gate failed")

// reason gives the first failure in words, or "".
func (c *Compared) reason() string {
	switch len(c.Failures) {
	case 0:
		return ""
	case 1:
		return c.Failures[0].Reason
	}
	return fmt.Sprintf("%s (%d in all)", c.Failures[0].Reason, len(c.Failures))
}

func (c *Compared) failure() error {
	if len(c.Failures) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrGate, c.reason())
}

// recordVerdict updates a run's verdict with this gate's result. See [shard.Verdict].
func (q CompareRequest) recordVerdict(ctx context.Context, history shard.History, result *Compared) error {
	run := q.After
	was, err := run.Verdict(ctx)
	if err != nil {
		return err
	}
	verdict := shard.Verdict{Outcome: shard.GateFailed, Baseline: result.Before, Rules: q.ruleTexts(), Reason: result.reason()}
	switch passes := len(result.Failures) == 0; {
	case was.Is(shard.GateAccepted):
		q.noticef("%s has been accepted, so its gate does not stop it.", run.Name)
		return nil
	case passes && was.Blocks():
		q.noticef("%s failed its gate earlier, and is not exported until: %s", run.Name, acceptCommand(run))
		return nil
	case passes:
		verdict.Outcome = shard.GatePassed
		if err := run.SetVerdict(ctx, verdict); err != nil { // a run without a verdict is as usable
			q.noticef("The gate passed, but that could not be recorded: %v", err)
		}
		return nil
	case stoodBefore(run, was, verdict, history) && !slices.ContainsFunc(result.Failures, compare.Failure.OfSize):
		q.noticef("%s has the same data and settings as when it was last in use, so it passes its gate as it did then.", run.Name)
		return nil
	}
	if err := run.SetVerdict(ctx, verdict); err != nil {
		return fmt.Errorf("the gate failed (%s), and that could not be recorded: %w", verdict.Reason, err)
	}
	return fmt.Errorf("%w; to use this run anyway: %s", result.failure(), acceptCommand(run))
}

// stoodBefore reports whether a run that now meets another baseline has already
// passed these rules, or has itself been the baseline of a run that it now follows.
// Good data that is restored can look worse than the bad data that it replaces.
func stoodBefore(run *shard.Run, was *shard.Verdict, now shard.Verdict, history shard.History) bool {
	if was != nil {
		return was.Is(shard.GatePassed) && was.Baseline != now.Baseline && slices.Equal(was.Rules, now.Rules)
	}
	return slices.ContainsFunc(history.Before(run), func(e shard.Entry) bool { return e.Verdict != nil && e.Verdict.Baseline == run.Name })
}

func (q CompareRequest) ruleTexts() (texts []string) {
	for _, rule := range q.Rules {
		texts = append(texts, rule.Text)
	}
	return texts
}

func acceptCommand(run *shard.Run) string {
	return shellescape.QuoteCommand([]string{"meander", "accept", run.Name, "--store", run.Store.Where("")})
}

// Accept overrides a run's gate, and the check on the number of users in its exports.
func Accept(ctx context.Context, run *shard.Run) (*shard.Verdict, error) {
	status, err := run.Status(ctx)
	if err != nil {
		return nil, err
	}
	if status.State != shard.Complete {
		return nil, fault.Inputf("only a complete run can be accepted, and %s is %s; meander rerun finishes it", run.Name, status.State)
	}
	verdict := *cmp.Or(status.Verdict, new(shard.Verdict))
	verdict.Outcome = shard.GateAccepted
	if err := run.SetVerdict(ctx, verdict); err != nil {
		return nil, err
	}
	return run.Verdict(ctx)
}
