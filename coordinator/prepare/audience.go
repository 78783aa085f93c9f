package prepare

import (
	"context"

	"github.com/meander/meander/internal/science/segment"
	"github.com/meander/meander/internal/science/serve"
	"github.com/meander/meander/internal/support/sweep"
	"github.com/meander/meander/shard"
	"github.com/meander/meander/shard/stage"
)

// Audience says whom an export's lists are for, and what they may have. The zero
// value gives each of the graph's users a list of any items.
type Audience struct {
	Barred serve.Barred
	// Removed adds the users whom the filters removed. They are scored only where
	// Strangers is set too.
	Removed, Strangers bool
	// Similar gives a list to each item, and none to a user.
	Similar bool
}

// Name returns the end of an export's name, which differs wherever its lists can.
// It is empty for the zero value.
func (a Audience) Name() (name string) {
	if a.Removed {
		name += "-all"
	}
	if a.Similar {
		name += "-similar"
	}
	if a.Barred != nil {
		name += "-" + sweep.Digest(a.Barred)[:12]
	}
	return name
}

// Address gives one of a child's stages a hold-out for the audience. The graph
// stays as it is, and so do the fits on it.
func (a Audience) Address(ctx context.Context, child *shard.Run, index, threads int) error {
	s, err := stage.Open(ctx, child, index)
	if err != nil {
		return err
	}
	defer s.Close()
	planned, h := &child.Stages[index], s.Holdout
	a.Barred.Restrict(s.Graph, h)
	if a.Similar {
		h.Users = nil
	}
	// Where each group has a graph, strangers are among the others.
	if planned.Group != segment.Seeking {
		if err := a.invite(ctx, s, threads); err != nil {
			return err
		}
	}
	b := newBuilder(&Data{Manifest: child.Manifest}, child, nil)
	planned.Holdout = b.add(&source{tag: sweep.Digest(planned.Holdout)[:12]}, planned.ID+"-holdout"+a.Name(), h.Arrays())
	planned.Evaluated, planned.Candidates = len(h.Users), h.Candidates()
	return b.flush(ctx)
}

func (a Audience) invite(ctx context.Context, s *stage.Stage, threads int) error {
	if a.Similar {
		serve.Invite(s.Holdout, serve.Items(s.Graph, s.Holdout, s.ItemIDs))
	}
	if !a.Removed {
		return nil
	}
	history, err := s.History(ctx, s.Run.Stages[s.Index].Dataset)
	if err != nil || history.Removed == nil {
		return err
	}
	s.Holdout.Guests, err = serve.Removed(ctx, s.Graph, s.Holdout, history.Removed, s.Run.Sweep.Evaluate.Seen, max(1, threads))
	if a.Strangers {
		serve.Invite(s.Holdout, s.Holdout.Guests)
	}
	return err
}
