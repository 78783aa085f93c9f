package stage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/meander/meander/internal/science/distance"
)

// Distances opens the sweep's distance, or the default where it has none, over
// the graph's items. Each call starts with nothing remembered, so keep the result.
func (s *Stage) Distances(ctx context.Context) (*distance.Space, error) {
	name := cmp.Or(s.Run.Sweep.Evaluate.Distance, distance.Default)
	def := distance.Lookup(name)
	if def == nil {
		return nil, fmt.Errorf("this version has no distance %q", name)
	}
	items, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return def.Open(distance.Data{Graph: s.Graph, Catalog: items, ItemRef: s.Holdout.ItemRef}), nil
}
