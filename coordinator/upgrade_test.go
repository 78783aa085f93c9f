package coordinator

import (
	"errors"
	"testing"

	"github.com/meander/meander/coordinator/plan"
	"github.com/meander/meander/shard"
)

func TestALateCoordinatorLeavesTheNewPlanAndItsShards(t *testing.T) {
	ctx, old := t.Context(), started(t, generate(t, small, false), "datasets: data\nmodels: popular", plan.Options{})
	first := must(Replan(ctx, old, plan.Options{}))
	done := first.Tasks()[0].Key
	if err := first.Store.PutUnsynced(ctx, done, []byte("rows")); err != nil {
		t.Fatal(err)
	}
	if _, err := Replan(ctx, old, plan.Options{Shards: 3}); !errors.Is(err, shard.ErrReplanned) {
		t.Errorf("the second coordinator got %v", err)
	}
	if first.CheckPlan(ctx) != nil || !must(first.Has(ctx, done)) {
		t.Error("the first coordinator's plan or shard is gone")
	}
}
