package stage

import (
	"context"

	"github.com/meander/meander/formats/result"
)

// Header describes the shard files of one of Run.Passes, which must be on this
// stage. The caller adds Label and Threads.
func (s *Stage) Header(ctx context.Context, pass int) (result.Header, error) {
	header := result.Header{
		Split: s.Run.Stages[s.Index].Split, UserID: s.UserID, ItemID: s.ItemID,
		Items: s.Graph.Items.Len(), Lists: s.Run.Sweep.Output.Lists,
	}
	for _, cell := range s.Run.Passes[pass].Cells {
		groups, err := s.Groups(ctx, cell)
		if err != nil {
			return header, err
		}
		header.Cells = append(header.Cells, result.Cell{ID: s.Run.Cells[cell].ID, Group: groups.Group})
	}
	return header, nil
}
