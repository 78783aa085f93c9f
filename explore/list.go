package explore

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/meander/meander/internal/base/fault"
	"github.com/meander/meander/internal/science/diversify"
	"github.com/meander/meander/internal/science/metric"
)

// Query asks for a list.
type Query struct {
	Cell, User string
	// Items, if there are any, are a basket that stands in for User, oldest first.
	Items []string
	K     int
	// Zoom has the ids of the items to zoom in on, each from the list before.
	Zoom []string
}

// List is the answer to a [Query].
type List struct {
	Cell string `json:"cell"`
	K    int    `json:"k"`
	// Group is the user's under the cell's segmentation, and Percentile, from 0
	// to 1, that of their tendency to seek diversity.
	Group      string   `json:"group"`
	Percentile *float64 `json:"percentile,omitempty"`
	// Evaluated says whether the user counts in the run's metrics.
	Evaluated bool   `json:"evaluated"`
	Zoom      []Item `json:"zoom"`
	// Basket has the query's items, newest first, but for those in Unknown, which the
	// model was not trained on.
	Basket  []Item   `json:"basket,omitempty"`
	Unknown []string `json:"unknown,omitempty"`
	// Candidates is the number of items that the list was chosen from.
	Candidates int `json:"candidates"`
	// ILD is the mean distance between two of the list's items.
	ILD   *float64 `json:"ild,omitempty"`
	Items []Entry  `json:"items"`
}

// Entry is an item of a [List].
type Entry struct {
	Item
	// Rank is the item's place by score among all of the user's candidates, from 1.
	Rank  int     `json:"rank"`
	Score float32 `json:"score"`
	Hit   bool    `json:"hit"`
	// Cluster is the number of candidates that the item stands for, itself included.
	Cluster int `json:"cluster"`
}

// List scores a user or basket under a cell, diversifies, and zooms in.
func (e *Explorer) List(ctx context.Context, q Query) (*List, error) {
	return onCell(ctx, e, q.Cell, func(cell int, stages []*openStage) (*List, error) {
		d, err := e.diversifier(cell, q.K)
		if err != nil {
			return nil, err
		}
		list := &List{Cell: e.run.Cells[cell].ID, K: q.K, Zoom: []Item{}}
		s, user, err := list.subject(stages, cell, q)
		if err != nil {
			return nil, err
		}
		scorer, err := e.scorer(ctx, s, cell)
		if err != nil {
			return nil, err
		}
		// An undiversified list has clusters too, among the usual number of candidates.
		pool := scorer.candidates(user, cmp.Or(d.Candidates, max(q.K, diversify.DefaultCandidates)))

		choice := pool.Choose(d, q.K)
		for _, id := range q.Zoom {
			at := slices.IndexFunc(choice.Items, func(item uint32) bool { return string(s.ItemID(item)) == id })
			if at < 0 {
				return nil, fault.Inputf("cannot zoom in on item %q, which is not in the list at that point; zoom on an item that is shown", id)
			}
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			list.Zoom = append(list.Zoom, s.item(s.Holdout.ItemRef[choice.Items[at]]))
			choice = choice.Zoom(at)
		}
		list.setItems(s, user, pool, choice)
		return list, list.setGroup(ctx, s, cell, user)
	})
}

func (e *Explorer) diversifier(cell, k int) (*diversify.Diversifier, error) {
	if k < 1 || k > metric.MaxK {
		return nil, fault.Inputf("k is %d, but must be from 1 to %d", k, metric.MaxK)
	}
	setting := e.run.Cells[cell].Diversify
	if err := diversify.Check(setting, k); err != nil {
		return nil, fault.Inputf("%w", err)
	}
	return diversify.New(setting)
}

func (l *List) setItems(s *openStage, user uint32, pool *diversify.Pool, choice *diversify.Choice) {
	relevant := s.Holdout.Relevant(user)
	l.Candidates, l.Items = choice.Candidates(), make([]Entry, len(choice.Items))
	rank := 0
	for at, cluster := range choice.Clusters() {
		item := choice.Items[at]
		rank += slices.Index(pool.Items[rank:], item)
		_, hit := slices.BinarySearch(relevant, item)
		l.Items[at] = Entry{s.item(s.Holdout.ItemRef[item]), rank + 1, choice.Scores[at], hit, len(cluster)}
	}
	likeness := metric.Likeness{Measurer: s.space.Measurer()}
	if ild := likeness.MeanDistance(choice.Items); !math.IsNaN(ild) {
		l.ILD = &ild
	}
}

func (l *List) setGroup(ctx context.Context, s *openStage, cell int, user uint32) error {
	groups, err := s.Groups(ctx, cell)
	if err != nil {
		return err
	}
	l.Group = groups.Group(user)
	if groups != nil && int(user) < len(groups.Tendency) && !math.IsNaN(groups.Tendency[user]) {
		l.Percentile = new(groups.Percentile[user])
	}
	_, l.Evaluated = slices.BinarySearch(s.Holdout.Users, user)
	return nil
}
