package bpr

import (
	"context"

	"github.com/meander/meander/internal/base/array"
	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/base/parallel"
	"github.com/meander/meander/internal/numeric/dense"
	"github.com/meander/meander/internal/numeric/rng"
	"github.com/meander/meander/internal/numeric/vec"
	"github.com/meander/meander/internal/science/graph"
	"github.com/meander/meander/internal/science/model"
	"github.com/meander/meander/internal/science/model/factor"
	"github.com/meander/meander/internal/science/param"
)

// batch is how many triples are drawn at once, while the ones before are learnt.
const batch = 1 << 18

func estimate(v param.Values, g *graph.Graph) model.Estimate {
	stored, edges := factor.Bytes(g, v.Int("factors")+1), len(g.Users.Edge)
	return model.Estimate{
		Memory: 3*stored + 2*int64(edges) + 24*batch, Stored: stored,
		Cost: float64(v.Int("epochs")) * float64(edges) * float64(20+vec.Stride(v.Int("factors"))/5),
	}
}

// fit makes its updates one after another. A second thread only draws ahead.
func fit(ctx context.Context, v param.Values, work model.Work) (array.Set, error) {
	f, draws := newFactors(v, work.Graph), newDrawer(work.Graph, v.Int("seed"))
	steps := v.Int("epochs") * len(work.Graph.Users.Edge)
	var now, next []vec.Triple
	for drawn := 0; drawn < steps || len(now) > 0; drawn += batch {
		err := parallel.Ranges(ctx, work.Threads, 2, 1, func(_, job, _ int) error {
			if job == 0 {
				f.Descend(now)
			} else {
				next = draws.draw(next, min(steps-drawn, batch))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		now, next = next, now
		work.Progress(float64(min(drawn, steps)) / float64(steps))
	}
	if factor.Diverged(f.users, f.items) {
		return nil, fault.Inputf("bprmf diverged at rate %s: lower rate, or raise reg", v["rate"])
	}
	return f.arrays(), nil
}

// factors is the model while it is fitted. The updates leave the vectors' padding at zero.
type factors struct {
	vec.Pairwise
	users, items factor.Table // the same memory as Users and Items
	length       int
}

func newFactors(v param.Values, g *graph.Graph) *factors {
	length, stream := v.Int("factors"), rng.New("bprmf factors", v.Int("seed"))
	users, items := factor.Random(g.Users.Len(), length, 0.1, stream.Normal), factor.Random(g.Items.Len(), length, 0.1, stream.Normal)
	decay := float64(v.Float("rate") * v.Float("reg"))
	return &factors{vec.Pairwise{
		Users: users.Data, Items: items.Data, Bias: make([]float32, items.Rows), Stride: users.Cols,
		Rate: float32(v.Float("rate")), Keep: float32(1 - decay), KeepOther: float32(1 - decay/10),
	}, users, items, length}
}

// arrays stores the bias as one more factor, which is 1 for every user.
func (f *factors) arrays() array.Set {
	extend := func(t factor.Table, last func(row int) float32) factor.Table {
		longer := dense.New[float32](t.Rows, f.length+1)
		for row := range t.Rows {
			copy(longer.Row(row), t.Row(row))
			longer.Set(row, f.length, last(row))
		}
		return longer
	}
	users := extend(f.users, func(int) float32 { return 1 })
	return factor.Arrays(users, extend(f.items, func(item int) float32 { return f.Bias[item] }), f.length+1)
}
