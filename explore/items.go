package explore

import (
	"bytes"
	"context"
)

// Items returns the first items that a cell was trained on whose id begins with
// text or whose title has it, in any case. It returns at most limit.
func (e *Explorer) Items(ctx context.Context, cell, text string, limit int) ([]Item, error) {
	return onCell(ctx, e, cell, func(_ int, stages []*openStage) ([]Item, error) {
		s, wanted, found := stages[len(stages)-1], bytes.ToLower([]byte(text)), []Item{}
		for item := uint32(0); int(item) < s.Graph.Items.Len() && len(found) < limit; item++ {
			ref := s.Holdout.ItemRef[item]
			if bytes.HasPrefix(bytes.ToLower(s.ItemID(item)), wanted) ||
				s.catalog.Titles.Len() > 0 && bytes.Contains(bytes.ToLower(s.catalog.Titles.At(ref)), wanted) {
				found = append(found, s.item(ref))
			}
		}
		return found, nil
	})
}
